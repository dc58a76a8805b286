// The page's sound, as in audio/speaker.py: it follows a world, and keeps the mixer fed.

import { HUM_INTERVAL, MUSIC_GAIN } from "../world/constants.js";
import { Mixer, seamless } from "./mixer.js";
import { Soundscape, humsAround } from "./soundscape.js";

/** @import { SoundData, SoundFile } from "../data.js" */
/** @import { World } from "../world/world.js" */
/** @typedef {{ready: Promise<void>, buffer?: AudioBuffer}} Decoded */

/** Plays a world's sounds. With no files, or no Web Audio, it does nothing. */
export class Speaker {
  isMuted = false;
  #soundscape = new Soundscape();
  /** @type {Map<string, Decoded>} by role and sound */
  #decoded = new Map();
  /** @type {SoundData | undefined} of the level whose sounds are decoded */
  #sounds;
  #steps = HUM_INTERVAL; // since the loops were placed
  #files;
  #mixer;

  /** @param {SoundFile[]} files */
  constructor(files) {
    this.#files = files;
    this.#mixer = files.length && window.AudioContext ? new Mixer() : undefined;
    // A hidden page gets no frames, so `update` cannot do this.
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.#mixer?.setAudible(false);
    });
  }

  /** Whether there is anything to play. */
  get hasSound() {
    return Boolean(this.#mixer);
  }

  /**
   * Play the events of the world's last step. Call it after every step.
   * @type {(world: World, sounds: SoundData) => void}
   */
  hearStep(world, sounds) {
    const mixer = this.#mixer;
    this.#steps++;
    if (!mixer || this.isMuted) return;
    for (const { sound, placement, speed } of this.#soundscape.cues(world, sounds)) {
      const decoded = this.#decode(mixer, sound, "effect");
      decoded.ready.then(() => decoded.buffer && mixer.play(decoded.buffer, placement, speed));
    }
  }

  /**
   * Follow the level's music and hums, or fall silent. Call it once a frame.
   * @type {(world: World, sounds: SoundData, isPlaying: boolean) => void}
   */
  update(world, sounds, isPlaying) {
    const mixer = this.#mixer;
    if (!mixer) return;
    if (sounds !== this.#sounds) this.#enter(mixer, sounds);
    const isAudible = isPlaying && !this.isMuted && !document.hidden;
    mixer.setAudible(isAudible);
    if (!isAudible || (this.#steps < HUM_INTERVAL && !world.finished)) return;
    this.#steps = 0;
    const hums = world.finished ? [] : [...humsAround(world, sounds)];
    const wanted = hums.map(([sound, placement]) => ({ role: "hum", sound, placement }));
    const centred = { gain: MUSIC_GAIN, pan: 0, muffle: 0 };
    if (sounds.music !== null)
      wanted.push({ role: "music", sound: sounds.music, placement: centred });
    const loops = new Map();
    for (const { role, sound, placement } of wanted) {
      const { buffer } = this.#decode(mixer, sound, role);
      if (buffer) loops.set(`${role} ${sound}`, { buffer, placement, isStereo: role === "music" });
    }
    mixer.setLoops(loops);
  }

  /**
   * Free the samples that a new level lacks, and start to decode its own.
   * @type {(mixer: Mixer, sounds: SoundData) => void}
   */
  #enter(mixer, sounds) {
    [this.#sounds, this.#steps] = [sounds, HUM_INTERVAL];
    const own = [
      ...sounds.events
        .flatMap(([, , , takes]) => takes)
        .map((it) => this.#decode(mixer, it, "effect")),
      ...sounds.hums.map(([, sound]) => this.#decode(mixer, sound, "hum")),
      sounds.music === null ? null : this.#decode(mixer, sounds.music, "music"),
    ];
    for (const [key, decoded] of this.#decoded)
      if (!own.includes(decoded)) this.#decoded.delete(key);
  }

  /**
   * Start to decode a sound, unless that has been done. One that this browser cannot read is silent.
   * @type {(mixer: Mixer, sound: number, role: string) => Decoded}
   */
  #decode({ context }, sound, role) {
    const known = this.#decoded.get(`${role} ${sound}`);
    if (known) return known;
    const { bytes, isMp3 } = this.#files[sound];
    /** @type {Decoded} */
    const decoded = {
      ready: context.decodeAudioData(bytes.slice().buffer).then(
        (buffer) => {
          decoded.buffer = isMp3 && role !== "effect" ? seamless(buffer) : buffer;
          this.#steps = HUM_INTERVAL;
        },
        () => console.warn("This browser cannot decode one of the game's sounds."),
      ),
    };
    this.#decoded.set(`${role} ${sound}`, decoded);
    return decoded;
  }
}
