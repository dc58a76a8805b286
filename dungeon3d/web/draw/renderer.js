// Draws a level as draw/renderer.py does, with the materials that the export wrote.

import { Buffers } from "./buffers.js";
import { Camera } from "./camera.js";
import { Program } from "./program.js";
import { preferFirstVertex } from "./provoking_vertex.js";
import { ChunkCache } from "./chunk_cache.js";
import { Texture } from "./texture.js";
import { View } from "./view.js";

/** @import { LibraryData, Material, PictureData, Scene, Uniforms } from "../data.js" */
/** @import { Player } from "../world/body.js" */
/** @import { State } from "../world/state.js" */
/** @import { VisibleChunk } from "./chunk_cache.js" */
/** @typedef {PictureData & {texels: Uint8Array | ImageBitmap}} Picture */
/** @typedef {LibraryData & {pictures: (() => Promise<Picture>)[]}} Library */

/** Owns every GPU object, so recovering from a lost context takes only a new Renderer. */
export class Renderer {
  /** @type {Program[]} */
  #programs = [];
  /** @type {Texture[]} */
  #textures = [];
  /** @type {Promise<void>[]} of the textures that have been asked for */
  #uploads = [];
  /** @type {Buffers[]} */
  #meshes = [];
  /** @type {ChunkCache | undefined} */
  #cache;
  /** @type {Uniforms} */
  #uniforms = {};
  /** @type {Set<Program>} the programs that have this frame's uniforms */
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
    preferFirstVertex(gl);
  }

  /**
   * Draw a frame: surfaces, sky, opaque sprites, then blended ones. `time` is in seconds.
   * @type {(scene: Scene, state: State, player: Player, time: number) => Promise<void>}
   */
  async draw(scene, state, player, time) {
    const gl = this.#gl;
    if (this.#cache?.scene !== scene) {
      this.#cache?.release();
      this.#cache = new ChunkCache(gl, scene);
    }
    const camera = new Camera(state.level, scene.lens, player, [gl.canvas.width, gl.canvas.height]);
    const view = new View(scene, camera, state);
    const chunks = await this.#cache.visibleChunks(view, state);
    const sky = view.maySeeSky ? scene.sky : null;
    await Promise.all(picturesOf(scene, chunks, sky).map((number) => this.#upload(number)));
    this.#uniforms = frameUniforms(scene, camera, time);
    this.#upToDate.clear();

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(...scene.background, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    for (const visible of chunks) this.#drawSurfaces(scene, visible);
    if (sky) this.#drawSky(sky);
    for (const visible of chunks) this.#drawSprites(scene, visible, camera, time, false);

    gl.disable(gl.CULL_FACE);
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    for (const visible of chunks) {
      if (visible.distance < scene.lampRange) this.#drawSprites(scene, visible, camera, time, true);
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /** After the first frame, prepare one chunk, program or texture before it is needed. */
  prefetch() {
    if (!this.#cache || this.#cache.prefetch()) return;
    const { sky, materials, sprites } = this.#cache.scene;
    for (const material of [
      sky,
      ...materials,
      ...Object.values(sprites).flatMap((it) => it.materials),
    ]) {
      if (material && !this.#programs[material.program])
        return void this.#program(material.program);
      const number = picturesIn(material).find((each) => !this.#uploads[each]);
      if (number !== undefined) return void this.#upload(number);
    }
  }

  /** @type {(scene: Scene, visible: VisibleChunk) => void} */
  #drawSurfaces(scene, { chunk, surfaces }) {
    const gl = this.#gl;
    chunk.lightmap.texture.bind(1);
    for (const { buffers, parts } of surfaces) {
      for (const [material, first, stop] of parts) {
        buffers.bind(this.#bindMaterial(scene.materials[material]));
        gl.drawElements(gl.TRIANGLES, 3 * (stop - first), gl.UNSIGNED_INT, 12 * first);
      }
    }
  }

  /** @param {Material} material */
  #drawSky(material) {
    const gl = this.#gl;
    this.#bindMaterial(material);
    gl.bindVertexArray(null);
    gl.depthFunc(gl.LEQUAL); // a shallow depth buffer cannot tell it from the far plane
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.depthFunc(gl.LESS);
  }

  /**
   * Draw a chunk's sprites in either their opaque or their blended materials (halos, shadows).
   * @type {(scene: Scene, visible: VisibleChunk, camera: Camera, time: number, isBlended: boolean) => void}
   */
  #drawSprites(scene, { chunk, distance, sprites }, camera, time, isBlended) {
    chunk.lightmap.texture.bind(1);
    for (const { tile, buffers, count } of sprites) {
      const { materials, fps, frames, range, farthest } = scene.sprites[tile];
      const spriteUniforms = {
        u_frame: Math.floor(time * fps + 1e-6) % frames,
        u_range: Math.min(range * camera.focal, farthest),
      };
      for (const material of materials) {
        if (distance >= spriteUniforms.u_range || Boolean(material.blend) !== isBlended) continue;
        const program = this.#bindMaterial(material);
        program.set(spriteUniforms);
        this.#drawInstances(program, material.mesh, buffers, count);
      }
    }
  }

  /**
   * Draw a quad, or one of the library's meshes, for each instance.
   * @type {(program: Program, mesh: number | null, instances: Buffers, count: number) => void}
   */
  #drawInstances(program, mesh, instances, count) {
    const gl = this.#gl;
    if (mesh === null) {
      instances.bind(program);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
      return;
    }
    const { columns, indices } = this.#library.meshes[mesh];
    instances.bind(program, (this.#meshes[mesh] ??= new Buffers(gl, columns, indices)));
    gl.drawElementsInstanced(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0, count);
  }

  /**
   * Set a material's program, uniforms, texture and blending, creating what is first needed.
   * @type {(material: Material) => Program}
   */
  #bindMaterial({ program: number, picture, bed, uniforms, blend }) {
    const [gl, program] = [this.#gl, this.#program(number)];
    gl.useProgram(program.handle);
    if (!this.#upToDate.has(program)) program.set(this.#uniforms);
    this.#upToDate.add(program);
    program.set(uniforms);
    if (picture !== null) this.#textures[picture].bind(0);
    if (bed !== null) this.#textures[bed].bind(3);
    if (blend) gl.blendFunc(gl[blend[0]], gl[blend[1]]);
    return program;
  }

  /** @type {(number: number) => Program} one of the library's programs, compiled on first use */
  #program(number) {
    return (this.#programs[number] ??= new Program(this.#gl, this.#library.programs[number]));
  }

  /** @type {(number: number) => Promise<void>} make one of the library's pictures a texture, once */
  #upload(number) {
    return (this.#uploads[number] ??= this.#library.pictures[number]().then((picture) => {
      this.#textures[number] = new Texture(this.#gl, picture, picture.texels);
    }));
  }
}

/** @type {(material: Material | null) => number[]} */
function picturesIn(material) {
  return material ? [material.picture, material.bed].filter((number) => number !== null) : [];
}

/** @type {(scene: Scene, chunks: VisibleChunk[], sky: Material | null) => number[]} that a frame needs */
function picturesOf(scene, chunks, sky) {
  const materials = chunks.flatMap(({ surfaces, sprites }) => [
    ...surfaces.flatMap(({ parts }) => parts.map(([number]) => scene.materials[number])),
    ...sprites.flatMap(({ tile }) => scene.sprites[tile].materials),
  ]);
  return [...new Set([sky, ...materials])].flatMap(picturesIn);
}

/**
 * Return the uniforms that all programs share in one frame.
 * @type {(scene: Scene, camera: Camera, time: number) => Uniforms}
 */
function frameUniforms({ uniforms, flicker }, camera, time) {
  const [ambient, torch, lamps] = /** @type {number[]} */ (uniforms.u_lights);
  const now = (2 * Math.floor(60 * time)) % flicker.length;
  return {
    ...uniforms,
    u_lights: [ambient, torch * flicker[now], lamps * flicker[now + 1]],
    u_matrix: camera.matrix,
    u_eye: camera.position,
    u_right: camera.right,
    u_up: [0, 1, 0],
    u_time: time % 3600,
  };
}
