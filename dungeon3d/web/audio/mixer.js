// The Web Audio graph, which mixes as audio/mixer.py does: each voice is panned onto a clear bus
// and a muffled one, and their sum is clipped softly.

import {
  CLIP_KNEE,
  FADE_SECONDS,
  MOST_EFFECTS,
  MP3_CROSSFADE,
  MP3_PADDING,
  MP3_SILENCE,
  MUFFLED_HERTZ,
} from "../world/constants.js";

/** @import { Placement } from "./soundscape.js" */
/** @typedef {{source: AudioBufferSourceNode, clear: GainNode, muffled: GainNode, panner?: StereoPannerNode}} Voice */

const FADED = 7 * FADE_SECONDS; // after which a gain has fallen by 60 dB
const HEADROOM = 8; // the loudest sum that the clipper's curve covers

/** Plays effects once and loops for as long as they are wanted. Gains never jump. */
export class Mixer {
  context = new AudioContext();
  #master = new GainNode(this.context, { gain: 0 });
  #lowPass = new BiquadFilterNode(this.context, { frequency: MUFFLED_HERTZ, Q: -3 });
  #isAudible = false;
  #suspension = 0; // the timer that suspends the context after a fade
  /** @type {Set<Voice>} oldest first */
  #effects = new Set();
  /** @type {Map<string, Voice>} */
  #loops = new Map();

  constructor() {
    const clipper = new WaveShaperNode(this.context, { curve: softClipCurve() });
    this.#lowPass.connect(this.#master).connect(clipper).connect(this.context.destination);
    // A browser lets sound start only from a gesture, and a phone call may interrupt it again.
    for (const type of ["keydown", "pointerup", "touchend", "click"])
      addEventListener(type, () => this.#wake());
  }

  /**
   * Fade all in or out. In silence, effects end, loops wait, and the device may sleep.
   * @param {boolean} isAudible
   */
  setAudible(isAudible) {
    if (isAudible === this.#isAudible) return;
    this.#isAudible = isAudible;
    this.#fade(this.#master.gain, isAudible ? 1 / HEADROOM : 0);
    if (!isAudible) for (const voice of this.#effects) this.#stop(voice);
    this.#wake();
  }

  /** @type {(buffer: AudioBuffer, placement: Placement, speed: number) => void} */
  play(buffer, { gain, pan, muffle }, speed) {
    // Until the device runs, one effect may wait for it. More would all sound at once.
    const isBlocked = this.context.state !== "running" && this.#effects.size > 0;
    if (!this.#isAudible || isBlocked) return;
    const voice = this.#start({ buffer, playbackRate: speed }, pan);
    [voice.clear.gain.value, voice.muffled.gain.value] = [gain * (1 - muffle), gain * muffle];
    this.#effects.add(voice);
    if (this.#effects.size > MOST_EFFECTS) this.#stop([...this.#effects][0]);
  }

  /**
   * Play these loops, and fade out the rest. A known key plays on.
   * @param {Map<string, {buffer: AudioBuffer, placement: Placement, isStereo: boolean}>} wanted
   */
  setLoops(wanted) {
    for (const [key, voice] of this.#loops) {
      if (!wanted.has(key) && this.#loops.delete(key)) this.#stop(voice);
    }
    for (const [key, { buffer, placement, isStereo }] of wanted) {
      const { gain, pan, muffle } = placement;
      const voice =
        this.#loops.get(key) ?? this.#start({ buffer, loop: true }, isStereo ? null : pan);
      this.#loops.set(key, voice);
      this.#fade(voice.clear.gain, gain * (1 - muffle));
      this.#fade(voice.muffled.gain, gain * muffle);
      if (voice.panner) this.#fade(voice.panner.pan, pan);
    }
  }

  /**
   * Start a voice with no gain yet. With a pan it is mixed down to mono; with none it stays stereo.
   * @type {(options: AudioBufferSourceOptions, pan: number | null) => Voice}
   */
  #start(options, pan) {
    const { context } = this;
    const source = new AudioBufferSourceNode(context, options);
    const panner =
      pan === null
        ? undefined
        : new StereoPannerNode(context, { pan, channelCount: 1, channelCountMode: "explicit" });
    const [clear, muffled] = [this.#master, this.#lowPass].map((bus) => {
      const send = new GainNode(context, { gain: 0 });
      (panner ? source.connect(panner) : source).connect(send).connect(bus);
      return send;
    });
    const voice = { source, clear, muffled, panner };
    source.addEventListener("ended", () => {
      this.#effects.delete(voice);
      for (const send of [clear, muffled]) send.disconnect();
    });
    source.start();
    return voice;
  }

  /** @param {Voice} voice */
  #stop(voice) {
    this.#effects.delete(voice);
    for (const send of [voice.clear, voice.muffled]) this.#fade(send.gain, 0);
    voice.source.stop(this.context.currentTime + FADED);
  }

  /** @type {(parameter: AudioParam, target: number) => void} */
  #fade(parameter, target) {
    const now = this.context.currentTime;
    // While the context is suspended its time stands still, and changes would queue up.
    parameter.cancelScheduledValues(now).setTargetAtTime(target, now, FADE_SECONDS);
  }

  /** Start the device; in silence, only until a fade would be over. */
  #wake() {
    const ignore = () => {}; // with no device, both calls fail
    this.context.resume().catch(ignore);
    clearTimeout(this.#suspension);
    if (!this.#isAudible)
      this.#suspension = setTimeout(() => this.context.suspend().catch(ignore), 1000 * FADED);
  }
}

/**
 * Return an MP3's samples as a loop without a gap or a click: silence is trimmed from both ends,
 * and the end is faded into the start. Not every browser removes the encoder's padding.
 * @type {(buffer: AudioBuffer) => AudioBuffer}
 */
export function seamless(buffer) {
  const { sampleRate, numberOfChannels, length } = buffer;
  const [edge, fade] = [MP3_PADDING, MP3_CROSSFADE].map((it) => Math.round(it * sampleRate));
  if (length < 2 * (edge + fade)) return buffer;
  const channels = Array.from({ length: numberOfChannels }, (_, n) => buffer.getChannelData(n));
  const [head, tail] = [false, true].map((isEnd) => {
    const levels = Array.from({ length: edge }, (_, n) =>
      Math.max(...channels.map((samples) => Math.abs(samples[isEnd ? length - 1 - n : n]))),
    );
    const silence = MP3_SILENCE * Math.max(...levels);
    return levels.findIndex((level) => level >= silence);
  });
  const [start, stop] = [head + fade, length - tail];
  const loop = new AudioBuffer({ sampleRate, numberOfChannels, length: stop - start });
  channels.forEach((samples, channel) => {
    for (let n = 0; n < fade; n++) {
      const [at, angle] = [stop - fade + n, ((n + 1) / fade) * (Math.PI / 2)];
      samples[at] = samples[at] * Math.cos(angle) + samples[head + n] * Math.sin(angle);
    }
    loop.copyToChannel(samples.subarray(start, stop), channel);
  });
  return loop;
}

/** Return the output for inputs from -HEADROOM to HEADROOM: linear up to CLIP_KNEE, then rounded. */
function softClipCurve() {
  const half = 1024;
  return Float32Array.from({ length: 2 * half + 1 }, (_, n) => {
    const sample = HEADROOM * (n / half - 1);
    const linear = Math.sign(sample) * Math.min(Math.abs(sample), CLIP_KNEE);
    return linear + (1 - CLIP_KNEE) * Math.tanh((sample - linear) / (1 - CLIP_KNEE));
  });
}
