// The loop, and what starts and stops it.

import { Renderer } from "./draw/renderer.js";
import { Resolution } from "./draw/resolution.js";
import { currentScreen, showEnd, showScreen, showTrouble } from "./ui/card.js";
import { canvas, element, isTouch, setTouch } from "./ui/dom.js";
import { Hud } from "./ui/hud.js";
import { Keyboard, isShortcut } from "./ui/keyboard.js";
import { Pointers } from "./ui/pointers.js";
import { clamp } from "./world/space.js";

/** @import { Campaign } from "./campaign.js" */
/** @import { Library } from "./draw/renderer.js" */

export class App {
  #view = canvas("view");
  #keyboard = new Keyboard();
  #pointers = new Pointers(this.#view);
  #hud = new Hud();
  #resolution = new Resolution();
  #clock = 0; // milliseconds; 0 while the game stands still
  #isStale = true; // a game that stands still is drawn only when it must be
  #gl;
  #renderer;
  #newCampaign;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Library} library
   * @param {() => Campaign} newCampaign
   */
  constructor(gl, library, newCampaign) {
    this.#gl = gl;
    this.#renderer = new Renderer(gl, library);
    this.#newCampaign = newCampaign;
    this.campaign = newCampaign();
    this.#view.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks for it back
      this.#pointers.release();
      showTrouble(
        "One moment",
        "The browser has lost the picture. If it does not come back, reload the page.",
      );
    });
    this.#view.addEventListener("webglcontextrestored", () => {
      [this.#renderer, this.#isStale] = [new Renderer(gl, library), true];
      showScreen("pause", "Paused", "Go on");
    });
    this.#listen();
  }

  /** @param {number} now in milliseconds */
  async frame(now) {
    const isPlaying = currentScreen() === "play";
    const seconds = this.#clock && (now - this.#clock) / 1000;
    this.#clock = isPlaying ? now : 0;
    if (isPlaying) await this.#play(seconds);

    const [view, { campaign }] = [this.#view, this];
    const [width, height] = this.#resolution.size(
      view.clientWidth,
      view.clientHeight,
      devicePixelRatio,
    );
    const isResized = width !== view.width || height !== view.height;
    if (this.#gl.isContextLost() || !(isPlaying || isResized || this.#isStale)) return;
    if (isResized) Object.assign(view, { width, height });
    this.#renderer.draw(campaign.data.scene, campaign.world.state, campaign.player, campaign.time);
    this.#hud.show(campaign);
    this.#isStale = false;
  }

  /** @param {number} seconds */
  async #play(seconds) {
    const [keys, pointers, { campaign }] = [this.#keyboard.take(), this.#pointers.take(), this];
    if (seconds) this.#resolution.count(seconds);
    if (!campaign.stun) campaign.world.walker.look(pointers.look[0], pointers.look[1]);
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

  #listen() {
    const pause = () => this.#pause();
    addEventListener("blur", pause);
    document.addEventListener("visibilitychange", () => document.hidden && pause());
    document.addEventListener("pointerlockchange", () => this.#pointers.isLocked || pause());
    addEventListener("pointerdown", (event) => setTouch(event.pointerType !== "mouse"), true);
    addEventListener("keydown", (event) => this.#press(event));
    // A second finger makes no click, and the first one's would land on the screen that this opens.
    element("pause").addEventListener("touchend", (event) => {
      event.preventDefault();
      pause();
    });
    element("pause").addEventListener("click", pause);
    element("map").addEventListener("pointerdown", () => this.#hud.toggleMap());
    element("screens").addEventListener("click", ({ target }) => {
      if (target === element("fill")) toggleFullScreen();
      else if (target === element("go") || currentScreen() !== "end") this.#goOn();
    });
    element("fill").hidden = !document.fullscreenEnabled;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, code, repeat, target } = event;
    if (
      repeat ||
      isShortcut(event) ||
      (target instanceof HTMLButtonElement && /^(Enter| )$/.test(key))
    )
      return;
    setTouch(false);
    if (key === "Escape") this.#pause();
    else if (currentScreen() !== "play") {
      if (currentScreen() !== "end" || key === "Enter") this.#goOn();
    } else if (key.toLowerCase() === "m" || (code === "KeyM" && !/^[!-~]$/.test(key)))
      this.#hud.toggleMap();
  }

  #pause() {
    if (currentScreen() !== "play") return;
    this.#pointers.release();
    this.#clock = 0;
    showScreen("pause", "Paused", "Go on");
  }

  #goOn() {
    if (currentScreen() === "trouble") return;
    if (currentScreen() === "end") this.campaign = this.#newCampaign();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    showScreen("play");
    this.#keyboard.take();
    this.#pointers.take();
    if (!isTouch()) this.#pointers.lock();
  }
}

function toggleFullScreen() {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
  change.catch(() => (element("fill").hidden = true));
}
