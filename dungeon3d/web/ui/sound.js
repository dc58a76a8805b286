// Switching the sound off and on, and the button for that.

import { element, setText } from "./dom.js";

/** @import { Speaker } from "../audio/speaker.js" */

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
