// Buffers that hold only those triangles of a mesh, or those instances, that may be seen.

import { Buffers } from "./buffers.js";

/** @import { Columns, MeshData } from "../data.js" */
/** @import { View } from "./view.js" */
/** @typedef {{low: number[], high: number[], isShown: boolean}} Cluster some triangles' bounds */

const CLUSTER_SIDE = 8; // world units

/** A static mesh, culled in clusters of neighbouring triangles. */
export class CulledMesh {
  /** @type {MeshData["parts"]} the ranges of the triangles that the buffers now hold */
  parts = [];
  #mesh;
  #clusters;
  #owners;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {MeshData} mesh
   */
  constructor(gl, mesh) {
    this.#mesh = mesh;
    ({ clusters: this.#clusters, owners: this.#owners } = clustersOf(mesh));
    this.buffers = new Buffers(gl, mesh.columns, new Uint32Array());
  }

  /**
   * Upload the triangles of the clusters that may be seen, if those have changed.
   * @param {View} view
   */
  cull(view) {
    let hasChanged = false;
    for (const cluster of this.#clusters) {
      const isShown = view.maySee(cluster.low, cluster.high);
      hasChanged ||= isShown !== cluster.isShown;
      cluster.isShown = isShown;
    }
    if (!hasChanged) return;

    const [{ indices, parts }, clusters, owners] = [this.#mesh, this.#clusters, this.#owners];
    const kept = new Uint32Array(indices.length);
    let count = 0;
    this.parts = [];
    for (const [material, first, stop] of parts) {
      const start = count;
      for (let triangle = first; triangle < stop; triangle++) {
        if (!clusters[owners[triangle]].isShown) continue;
        for (let n = 0; n < 3; n++) kept[3 * count + n] = indices[3 * triangle + n];
        count++;
      }
      if (count > start) this.parts.push([material, start, count]);
    }
    this.buffers.writeIndices(kept.subarray(0, 3 * count));
  }
}

/** Instances that are culled one by one. */
export class CulledInstances {
  #columns;
  #all;
  #kept;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Columns} columns
   */
  constructor(gl, columns) {
    this.#columns = columns;
    this.#kept = this.#all = Array.from({ length: columns.in_foot.values.length / 3 }, (_, n) => n);
    this.buffers = new Buffers(gl, columns);
  }

  /**
   * Leave in the buffers only the instances whose indices pass a test, and return how many.
   * @type {(isShown: (index: number) => boolean) => number}
   */
  keep(isShown) {
    const [before, kept] = [this.#kept, this.#all.filter(isShown)];
    if (kept.some((index, n) => index !== before[n])) {
      this.#kept = kept;
      for (const [name, { width, values }] of Object.entries(this.#columns)) {
        const rows = new Float32Array(kept.length * width);
        const gathered = rows.map(
          (_, n) => values[kept[Math.floor(n / width)] * width + (n % width)],
        );
        this.buffers.write(name, gathered);
      }
    }
    return kept.length;
  }
}

/**
 * Group the triangles that cover the same squares of a coarse grid, so that a large one does not
 * widen the bounds of small ones. `owners` has the index of each triangle's cluster.
 * @type {(mesh: MeshData) => {clusters: Cluster[], owners: Uint32Array}}
 */
function clustersOf({ columns, indices }) {
  const [positions, owners] = [columns.in_position.values, new Uint32Array(indices.length / 3)];
  /** @type {Cluster[]} */
  const clusters = [];
  /** @type {Map<number, number>} */
  const byKey = new Map();
  const [low, high] = [new Float32Array(3), new Float32Array(3)];
  /** @type {(at: number) => number} 5 bits, which is more than a chunk spans */
  const place = (at) => Math.floor(at / CLUSTER_SIDE) & 31;
  for (let triangle = 0; triangle < owners.length; triangle++) {
    for (let axis = 0; axis < 3; axis++) {
      const a = positions[3 * indices[3 * triangle] + axis];
      const b = positions[3 * indices[3 * triangle + 1] + axis];
      const c = positions[3 * indices[3 * triangle + 2] + axis];
      low[axis] = Math.min(a, b, c);
      high[axis] = Math.max(a, b, c);
    }
    const key =
      (place(low[0]) << 15) | (place(low[2]) << 10) | (place(high[0]) << 5) | place(high[2]);
    let owner = byKey.get(key);
    if (owner === undefined) {
      byKey.set(key, (owner = clusters.length));
      clusters.push({ low: [...low], high: [...high], isShown: false });
    }
    const cluster = clusters[(owners[triangle] = owner)];
    for (let axis = 0; axis < 3; axis++) {
      cluster.low[axis] = Math.min(cluster.low[axis], low[axis]);
      cluster.high[axis] = Math.max(cluster.high[axis], high[axis]);
    }
  }
  return { clusters, owners };
}
