// The key and the button that switch the sound off and on.

import { element, setText } from "./dom.js";

/** @import { Speaker } from "../audio/speaker.js" */

/**
 * Return whether a key is N: by its letter, or by its place on a layout with no Latin letters.
 * @type {(event: KeyboardEvent) => boolean}
 */
export function isSoundKey({ key, code }) {
  return key.toLowerCase() === "n" || (code === "KeyN" && !/^[!-~]$/.test(key));
}

/** @param {Speaker} speaker */
export function switchSound(speaker) {
  speaker.isMuted = !speaker.isMuted;
  setText("sound", `Sound: ${speaker.isMuted ? "off" : "on"}`);
}

/**
 * Show the button if the game has any sound, and make it work.
 * @param {Speaker} speaker
 */
export function listenToSoundButton(speaker) {
  document.body.classList.toggle("has-sound", speaker.hasSound);
  element("sound").addEventListener("click", (event) => {
    event.stopPropagation(); // a click elsewhere on the screen resumes
    if (event.detail) element("sound").blur(); // or Enter would press it again, and not resume
    switchSound(speaker);
  });
}
