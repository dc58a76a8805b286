// The game loop: input, simulation and drawing for each frame, and pausing and resuming.

import { Speaker } from "./audio/speaker.js";
import { Campaign } from "./campaign.js";
import { Renderer } from "./draw/renderer.js";
import { Resolution } from "./draw/resolution.js";
import {
  chooseButton,
  currentScreen,
  scrollScreen,
  showEnd,
  showNotice,
  showPause,
  showScreen,
} from "./ui/screens.js";
import { canvas, device, element, setDevice, setText } from "./ui/dom.js";
import { Gamepads } from "./ui/gamepad.js";
import { Hud } from "./ui/hud.js";
import { Keyboard, isLetterKey, isPlayersKey } from "./ui/keyboard.js";
import { Pointers } from "./ui/pointers.js";
import { listenToSoundButton, switchSound } from "./ui/sound.js";
import { clamp } from "./world/space.js";

/** @import { Game } from "./campaign.js" */
/** @import { Library } from "./draw/renderer.js" */
/** @import { SavedRun } from "./save/saved_run.js" */
/** @import { PadInput } from "./ui/gamepad.js" */

const PAUSE_DEBOUNCE = 500; // milliseconds after a pause in which only a deliberate input resumes
const SCROLL_STEP = 60; // CSS pixels by which an arrow key scrolls a tall card
const SCROLL_SPEED = 0.6; // CSS pixels a millisecond, with a gamepad's stick

/** Owns the campaign, the input devices, the renderer and the HUD. */
export class App {
  #view = canvas("view");
  #keyboard = new Keyboard();
  #pointers = new Pointers(this.#view);
  #gamepads = new Gamepads();
  #resolution = new Resolution();
  #frameTime = 0; // of the latest frame, in milliseconds
  #pausedAt = -Infinity; // the frame time of the latest pause
  #wasPlaying = false; // whether play has gone on unbroken since the latest frame
  #mayScroll = false; // whether the latest key went down on a card
  #needsRedraw = true; // while paused, a frame is drawn only if this is set or the size changes
  #gl;
  #renderer;
  #speaker;
  #hud;
  #game;
  #savedRun;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Library} library
   * @param {Game} game
   * @param {Campaign} campaign
   * @param {SavedRun} [savedRun] if the run is to be kept
   */
  constructor(gl, library, game, campaign, savedRun) {
    this.#gl = gl;
    this.#renderer = new Renderer(gl, library);
    this.#speaker = new Speaker(library.sounds);
    this.#hud = new Hud(game.pictures);
    this.#game = game;
    this.#savedRun = savedRun;
    this.campaign = campaign;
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
      (this.campaign.finished ? showEnd : showPause)(this.campaign);
    });
    this.#listen();
  }

  /**
   * Advance the game if it is being played, and draw it.
   * @param {number} now in milliseconds
   */
  async frame(now) {
    const pad = this.#gamepads.poll();
    const wasOnScreen = currentScreen() !== "play"; // then a button's press is not for the game
    this.#onGamepad(pad, now - this.#frameTime);
    const isPlaying = !wasOnScreen && currentScreen() === "play";
    const seconds = this.#wasPlaying ? (now - this.#frameTime) / 1000 : 0;
    this.#frameTime = now;
    this.#wasPlaying = isPlaying && now > 0; // the first frame has no true time
    if (isPlaying) await this.#simulate(seconds, pad);

    const [view, { campaign }] = [this.#view, this];
    const isHeard = !["title", "pause", "notice"].includes(currentScreen());
    this.#speaker.update(campaign.world, campaign.data.sounds, isHeard);
    const [width, height] = this.#resolution.canvasSize(
      view.clientWidth,
      view.clientHeight,
      devicePixelRatio,
    );
    const isResized = width !== view.width || height !== view.height;
    if (this.#gl.isContextLost()) return;
    this.#renderer.prefetch();
    if (!(isPlaying || isResized || this.#needsRedraw)) return;
    this.#needsRedraw = false;
    if (isResized) Object.assign(view, { width, height });
    const { data, world, player, time } = campaign;
    await this.#renderer.draw(data.scene, world.state, player, time);
    this.#hud.update(campaign, this.#pointers.isMouseIdle);
  }

  /**
   * Apply the input and advance the campaign; stop for a card, or when it is finished.
   * @type {(seconds: number, pad: PadInput) => Promise<void>}
   */
  async #simulate(seconds, pad) {
    const [keys, pointers, { campaign }] = [this.#keyboard.poll(), this.#pointers.poll(), this];
    if (seconds) this.#resolution.recordFrame(seconds);
    this.#pointers.retryLock(seconds);
    const [right, up] = pointers.look.map((degrees, n) => degrees + pad.look[n] * seconds);
    const { world } = campaign;
    if (!campaign.stun) world.walker.look(right, up);
    campaign.onStep = () => this.#speaker.hearStep(campaign.world, campaign.data.sounds);
    await campaign.advance(seconds, {
      forward: clamp(keys.forward + pointers.forward + pad.forward, -1, 1),
      right: clamp(keys.right + pointers.right + pad.right, -1, 1),
      turn: keys.turn,
      run: keys.run || pointers.run || pad.run,
      use: keys.use || pointers.use || pad.use,
    });
    if (world.finished) this.#savedRun?.save(campaign);
    else this.#savedRun?.saveIfDue(campaign);
    if (campaign.finished) {
      this.#stop();
      showEnd(campaign);
    } else this.#showNextCard();
  }

  /** Add the event listeners that pause, resume and work the on-screen buttons. */
  #listen() {
    const pause = () => this.#pause();
    addEventListener("blur", pause);
    addEventListener("pagehide", pause); // which saves
    document.addEventListener("visibilitychange", () => document.hidden && pause());
    document.addEventListener("pointerlockchange", () => {
      if (!this.#pointers.isLocked) pause();
      else if (currentScreen() !== "play") this.#pointers.release(); // it was granted too late
    });
    addEventListener(
      "pointerdown",
      (event) => setDevice(event.pointerType === "mouse" ? "keys" : "touch"),
      true,
    );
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
    element("screens").addEventListener("click", ({ target, offsetX }) => {
      if (target === element("fullscreen")) toggleFullScreen();
      else if (target === element("go")) this.#resume();
      else if (target === element("restart")) this.#restart();
      else if (target === element("screens") && offsetX >= element("screens").clientWidth)
        return; // its scroll bar
      else if (currentScreen() === "card" || (currentScreen() !== "end" && !this.#hasJustPaused))
        this.#resume();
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
    const { key, repeat, target } = event;
    const isButtonPress = target instanceof HTMLButtonElement && /^(Enter| )$/.test(key);
    const [screen, scroll] = [currentScreen(), { ArrowUp: -1, ArrowDown: 1 }[key]];
    // An arrow that was held for walking must not scroll a card's first lines away.
    if (!repeat) this.#mayScroll = screen !== "play";
    if (scroll && this.#mayScroll && screen !== "play" && scrollScreen(scroll * SCROLL_STEP))
      return;
    if (repeat || isButtonPress || !isPlayersKey(event)) return;
    setDevice("keys");
    if (isLetterKey(event, "N") && this.#speaker.hasSound) {
      switchSound(this.#speaker);
      if (screen === "play")
        this.campaign.announce(`Sound ${this.#speaker.isMuted ? "off" : "on"}`);
    } else if (key === "Escape") {
      if (screen === "pause" && !this.#hasJustPaused) this.#resume();
      else this.#pause();
    } else if (screen !== "play") {
      if (key === "Enter" || screen === "title" || screen === "pause") this.#resume();
    } else if (isLetterKey(event, "M")) this.#hud.toggleMap();
  }

  /**
   * Handle a gamepad's buttons that pause, toggle the map and work the screens.
   * @type {(pad: PadInput, milliseconds: number) => void}
   */
  #onGamepad({ isUsed, start, use, map, choice, forward }, milliseconds) {
    if (!isUsed) return;
    setDevice("pad");
    if (currentScreen() === "play") {
      if (start) this.#pause();
      else if (map) this.#hud.toggleMap();
      return;
    }
    const button = chooseButton(choice);
    if (start) this.#resume();
    else if (use && !this.#hasJustPaused) button.click();
    else if (!this.#hasJustPaused) scrollScreen(-forward * SCROLL_SPEED * milliseconds);
  }

  /** Whether a click or Esc may still be part of the gesture that paused, such as a double tap. */
  get #hasJustPaused() {
    return this.#frameTime - this.#pausedAt < PAUSE_DEBOUNCE;
  }

  /** Stop play, for a screen to be shown. */
  #stop() {
    this.#pointers.release();
    this.#wasPlaying = false;
    this.#pausedAt = this.#frameTime;
  }

  #pause() {
    if (currentScreen() !== "play") return;
    this.#stop();
    this.#savedRun?.save(this.campaign);
    showPause(this.campaign);
  }

  /** Show the story's next card, and return whether there was one. With no HUD there is none. */
  #showNextCard() {
    const card = this.campaign.cards.shift();
    if (!card || document.body.classList.contains("no-hud")) return false;
    this.#stop();
    showScreen("card", card, "Go on");
    return true;
  }

  /** Leave a screen for the next card or for play; from the end screen, start a new game. */
  #resume() {
    if (currentScreen() === "end") this.#restart();
    else if (currentScreen() !== "notice") this.#play();
  }

  /** From the pause card, begin the level again; from any other screen, the whole game. */
  #restart() {
    const { levelIndex, data, earlier } = this.campaign;
    this.campaign =
      currentScreen() === "pause"
        ? new Campaign(this.#game, levelIndex, data, earlier)
        : new Campaign(this.#game);
    this.#savedRun?.save(this.campaign);
    this.#hud.shrinkMap();
    this.#play();
  }

  #play() {
    if (this.#showNextCard()) return;
    showScreen("play");
    this.#keyboard.poll();
    this.#pointers.poll();
    if (device() === "keys") this.#pointers.lock();
  }
}

function toggleFullScreen() {
  element("fullscreen").blur(); // or Enter and Space would press it again, and not resume
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
  change.catch(() => (element("fullscreen").hidden = true));
}
