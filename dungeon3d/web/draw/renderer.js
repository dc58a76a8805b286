// Draws a level in the order of draw/renderer.py. What each draw materials like comes with the data.

import { Camera } from "./camera.js";
import { Program } from "./program.js";
import { ChunkCache } from "./chunk_cache.js";
import { Texture } from "./texture.js";

/** @import { LibraryData, Material, Scene, Uniforms } from "../data.js" */
/** @import { Player } from "../world/body.js" */
/** @import { State } from "../world/state.js" */
/** @import { Seen } from "./chunk_cache.js" */
/** @typedef {LibraryData & {texels: (Uint8Array | ImageBitmap)[]}} Library */

/** Holds all that is on the graphics card, so a lost context needs only a new one of these. */
export class Renderer {
  /** @type {Program[]} */
  #programs = [];
  /** @type {Texture[]} */
  #textures = [];
  /** @type {ChunkCache | undefined} */
  #cache;
  /** @type {Uniforms} */
  #uniforms = {};
  /** @type {Set<Program>} */
  #upToDate = new Set();
  #gl;
  #library;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Library} library
   */
  constructor(gl, library) {
    this.#gl = gl;
    this.#library = library;
  }

  /** @type {(scene: Scene, state: State, player: Player, time: number) => void} */
  draw(scene, state, player, time) {
    const gl = this.#gl;
    if (this.#cache?.scene !== scene) {
      this.#cache?.release();
      this.#cache = new ChunkCache(gl, scene);
    }
    const camera = new Camera(state.level, scene.lens, player, [gl.canvas.width, gl.canvas.height]);
    const view = this.#cache.view(camera, state);
    this.#uniforms = frameUniforms(scene, camera, time);
    this.#upToDate.clear();

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(...scene.background, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    for (const seen of view) this.#drawSurfaces(scene, seen);
    if (scene.sky) this.#drawSky(scene.sky);
    for (const seen of view) this.#drawSprites(scene, seen, camera, time, false);

    gl.disable(gl.CULL_FACE);
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    for (const seen of view) {
      if (seen.distance < scene.lampRange) this.#drawSprites(scene, seen, camera, time, true);
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /** @type {(scene: Scene, seen: Seen) => void} */
  #drawSurfaces(scene, { chunk }) {
    const gl = this.#gl;
    chunk.light.texture.use(1);
    for (const { buffers, parts } of chunk.surfaces) {
      for (const [material, first, stop] of parts) {
        buffers.bind(this.#use(scene.materials[material]));
        gl.drawElements(gl.TRIANGLES, 3 * (stop - first), gl.UNSIGNED_INT, 12 * first);
      }
    }
  }

  /** @param {Material} material */
  #drawSky(material) {
    const gl = this.#gl;
    this.#use(material);
    gl.bindVertexArray(null);
    gl.depthFunc(gl.LEQUAL); // a shallow depth buffer cannot tell it from the far plane
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.depthFunc(gl.LESS);
  }

  /** @type {(scene: Scene, seen: Seen, camera: Camera, time: number, isBlended: boolean) => void} */
  #drawSprites(scene, { chunk, distance, sprites }, camera, time, isBlended) {
    chunk.light.texture.use(1);
    for (const { tile, buffers, count } of sprites) {
      const { materials, fps, frames, range } = scene.sprites[tile];
      const moment = {
        u_frame: Math.floor(time * fps + 1e-6) % frames,
        u_range: range * camera.focal,
      };
      for (const material of materials) {
        if (distance >= moment.u_range || Boolean(material.blend) !== isBlended) continue;
        const program = this.#use(material);
        program.set(moment);
        buffers.bind(program);
        this.#gl.drawArraysInstanced(this.#gl.TRIANGLE_STRIP, 0, material.vertices, count);
      }
    }
  }

  /** @type {(material: Material) => Program} */
  #use({ program: number, picture, uniforms, blend }) {
    const [gl, { programs, pictures, texels }] = [this.#gl, this.#library];
    const program = (this.#programs[number] ??= new Program(gl, programs[number]));
    gl.useProgram(program.handle);
    if (!this.#upToDate.has(program)) program.set(this.#uniforms);
    this.#upToDate.add(program);
    program.set(uniforms);
    if (picture !== null) {
      this.#textures[picture] ??= new Texture(gl, pictures[picture], texels[picture]);
      this.#textures[picture].use(0);
    }
    if (blend) gl.blendFunc(gl[blend[0]], gl[blend[1]]);
    return program;
  }
}

/** @type {(scene: Scene, camera: Camera, time: number) => Uniforms} */
function frameUniforms({ uniforms, flicker }, camera, time) {
  const [ambient, torch, lamps] = /** @type {number[]} */ (uniforms.u_lights);
  return {
    ...uniforms,
    u_lights: [ambient, torch, lamps * flicker[Math.floor(60 * time) % flicker.length]],
    u_matrix: camera.matrix,
    u_eye: camera.position,
    u_right: camera.right,
    u_up: [0, 1, 0],
    u_time: time % 3600,
  };
}
