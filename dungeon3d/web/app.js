// The game loop: input, simulation and drawing for each frame, and pausing and resuming.

import { Speaker } from "./audio/speaker.js";
import { Renderer } from "./draw/renderer.js";
import { Resolution } from "./draw/resolution.js";
import { currentScreen, showEnd, showScreen, showNotice } from "./ui/screens.js";
import { canvas, element, isTouch, setText, setTouch } from "./ui/dom.js";
import { Hud } from "./ui/hud.js";
import { Keyboard, isPlayersKey } from "./ui/keyboard.js";
import { Pointers } from "./ui/pointers.js";
import { isSoundKey, listenToSoundButton, switchSound } from "./ui/sound.js";
import { clamp } from "./world/space.js";

/** @import { Campaign } from "./campaign.js" */
/** @import { Library } from "./draw/renderer.js" */

const PAUSE_DEBOUNCE = 500; // milliseconds after a pause in which only a deliberate input resumes

/** Owns the campaign, the input devices, the renderer and the HUD. */
export class App {
  #view = canvas("view");
  #keyboard = new Keyboard();
  #pointers = new Pointers(this.#view);
  #hud = new Hud();
  #resolution = new Resolution();
  #frameTime = 0; // of the latest frame, in milliseconds
  #pausedAt = -Infinity; // the frame time of the latest pause
  #wasPlaying = false; // whether play has gone on unbroken since the latest frame
  #needsRedraw = true; // while paused, a frame is drawn only if this is set or the size changes
  #gl;
  #renderer;
  #speaker;
  #newCampaign;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Library} library
   * @param {() => Campaign} newCampaign
   */
  constructor(gl, library, newCampaign) {
    this.#gl = gl;
    this.#renderer = new Renderer(gl, library);
    this.#speaker = new Speaker(library.sounds);
    this.#newCampaign = newCampaign;
    this.campaign = newCampaign();
    this.#view.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // lets the browser restore the context
      this.#pointers.release();
      showNotice(
        "One moment",
        "The browser has lost the picture. If it does not come back, reload the page.",
      );
    });
    this.#view.addEventListener("webglcontextrestored", () => {
      [this.#renderer, this.#needsRedraw] = [new Renderer(gl, library), true];
      showScreen("pause", "Paused", "Go on");
    });
    this.#listen();
  }

  /**
   * Advance the game if it is being played, and draw it.
   * @param {number} now in milliseconds
   */
  async frame(now) {
    const isPlaying = currentScreen() === "play";
    const seconds = this.#wasPlaying ? (now - this.#frameTime) / 1000 : 0;
    this.#frameTime = now;
    this.#wasPlaying = isPlaying && now > 0; // the first frame has no true time
    if (isPlaying) await this.#simulate(seconds);

    const [view, { campaign }] = [this.#view, this];
    const isHeard = !["title", "pause", "notice"].includes(currentScreen());
    this.#speaker.update(campaign.world, campaign.data.sounds, isHeard);
    const [width, height] = this.#resolution.canvasSize(
      view.clientWidth,
      view.clientHeight,
      devicePixelRatio,
    );
    const isResized = width !== view.width || height !== view.height;
    if (this.#gl.isContextLost() || !(isPlaying || isResized || this.#needsRedraw)) return;
    if (isResized) Object.assign(view, { width, height });
    this.#renderer.draw(campaign.data.scene, campaign.world.state, campaign.player, campaign.time);
    this.#hud.update(campaign, this.#pointers.isMouseIdle);
    this.#needsRedraw = false;
  }

  /**
   * Apply the input and advance the campaign; show the end screen when it is finished.
   * @param {number} seconds
   */
  async #simulate(seconds) {
    const [keys, pointers, { campaign }] = [this.#keyboard.poll(), this.#pointers.poll(), this];
    if (seconds) this.#resolution.recordFrame(seconds);
    this.#pointers.retryLock(seconds);
    if (!campaign.stun) campaign.world.walker.look(pointers.look[0], pointers.look[1]);
    campaign.onStep = () => this.#speaker.hearStep(campaign.world, campaign.data.sounds);
    await campaign.advance(seconds, {
      forward: clamp(keys.forward + pointers.forward, -1, 1),
      right: clamp(keys.right + pointers.right, -1, 1),
      turn: keys.turn,
      run: keys.run || pointers.run,
      use: keys.use || pointers.use,
    });
    if (!campaign.finished) return;
    this.#pointers.release();
    showEnd(campaign.score);
  }

  /** Add the event listeners that pause, resume and work the on-screen buttons. */
  #listen() {
    const pause = () => this.#pause();
    addEventListener("blur", pause);
    document.addEventListener("visibilitychange", () => document.hidden && pause());
    document.addEventListener("pointerlockchange", () => {
      if (!this.#pointers.isLocked) pause();
      else if (currentScreen() !== "play") this.#pointers.release(); // it was granted too late
    });
    addEventListener("pointerdown", (event) => setTouch(event.pointerType !== "mouse"), true);
    addEventListener("keydown", (event) => this.#onKeyDown(event));
    // A menu would swallow the release of whatever is held.
    addEventListener("contextmenu", (event) => {
      if (currentScreen() === "play") event.preventDefault();
    });
    // On touchend, since a second finger makes no click and a first one's would hit the pause card.
    element("pause").addEventListener("touchend", (event) => {
      event.preventDefault();
      pause();
    });
    element("pause").addEventListener("click", pause);
    element("map").addEventListener("pointerdown", () => this.#hud.toggleMap());
    element("screens").addEventListener("click", ({ target }) => {
      if (target === element("fullscreen")) toggleFullScreen();
      else if (target === element("go")) this.#resume();
      else if (currentScreen() !== "end" && !this.#hasJustPaused) this.#resume();
    });
    document.addEventListener("fullscreenchange", () =>
      setText("fullscreen", document.fullscreenElement ? "Leave full screen" : "Full screen"),
    );
    element("fullscreen").hidden = !document.fullscreenEnabled;
    listenToSoundButton(this.#speaker);
  }

  /**
   * Handle the keys that pause, resume, and toggle the map and the sound. `Keyboard` handles movement.
   * @param {KeyboardEvent} event
   */
  #onKeyDown(event) {
    const { key, code, repeat, target } = event;
    const isButtonPress = target instanceof HTMLButtonElement && /^(Enter| )$/.test(key);
    if (repeat || isButtonPress || !isPlayersKey(event)) return;
    setTouch(false);
    const screen = currentScreen();
    if (isSoundKey(event) && this.#speaker.hasSound) {
      switchSound(this.#speaker);
      if (screen === "play")
        this.campaign.announce(`Sound ${this.#speaker.isMuted ? "off" : "on"}`);
    } else if (key === "Escape") {
      if (screen === "pause" && !this.#hasJustPaused) this.#resume();
      else this.#pause();
    } else if (screen !== "play") {
      if (screen !== "end" || key === "Enter") this.#resume();
    } else if (key.toLowerCase() === "m" || (code === "KeyM" && !/^[!-~]$/.test(key)))
      this.#hud.toggleMap();
  }

  /** Whether a click or Esc may still be part of the gesture that paused, such as a double tap. */
  get #hasJustPaused() {
    return this.#frameTime - this.#pausedAt < PAUSE_DEBOUNCE;
  }

  #pause() {
    if (currentScreen() !== "play") return;
    this.#pointers.release();
    this.#wasPlaying = false;
    this.#pausedAt = this.#frameTime;
    showScreen("pause", "Paused", "Go on");
  }

  /** Leave the title, pause or end screen and play; from the end screen, start a new game. */
  #resume() {
    if (currentScreen() === "notice") return;
    if (currentScreen() === "end") {
      this.campaign = this.#newCampaign();
      this.#hud.shrinkMap();
    }
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    showScreen("play");
    this.#keyboard.poll();
    this.#pointers.poll();
    if (!isTouch()) this.#pointers.lock();
  }
}

function toggleFullScreen() {
  element("fullscreen").blur(); // or Enter and Space would press it again, and not resume
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
  change.catch(() => (element("fullscreen").hidden = true));
}
