// Stands in for a page's own script, and draws its first level from any pose that is asked for.

import { Camera } from "../../dungeon3d/web/draw/camera.js";
import { Horizon } from "../../dungeon3d/web/draw/horizon.js";
import { Renderer } from "../../dungeon3d/web/draw/renderer.js";
import { levelLoaders, loadLibrary } from "../../dungeon3d/web/embedded.js";
import { eyeY } from "../../dungeon3d/web/world/body.js";
import { Level } from "../../dungeon3d/web/world/level.js";
import { State } from "../../dungeon3d/web/world/state.js";

// Each test of visibility, and what it answers when nothing is culled.
const TESTS = [
  [Horizon.prototype, "hides", false],
  [Horizon.prototype, "hidesSky", false],
  [Camera.prototype, "maySee", true],
].map(([owner, name, answer]) => [owner, name, owner[name], () => answer]);

async function main() {
  const [library, { scene, rules }] = await Promise.all([loadLibrary(), levelLoaders()[0]()]);
  const view = Object.assign(document.getElementById("view"), {
    width: innerWidth,
    height: innerHeight,
  });
  const gl = view.getContext("webgl2", { alpha: false, antialias: false });
  const [renderer, states] = [new Renderer(gl, library), State.ofStoreys(new Level(rules))];
  let triangles;
  for (const name of ["drawElements", "drawElementsInstanced"]) {
    const draw = gl[name].bind(gl);
    gl[name] = (...all) => ((triangles += (all[1] / 3) * (all[4] ?? 1)), draw(...all));
  }

  /** Draw a frame, and return its number of triangles. */
  window.show = async (pose, isCulled = true) => {
    const state = states[pose.storey];
    const height = eyeY(state.collisionMap.footing(pose.col, pose.row));
    for (const [owner, name, test, none] of TESTS) owner[name] = isCulled ? test : none;
    triangles = 0;
    await renderer.draw(scene, state, { ...pose, height }, 1);
    return triangles;
  };

  /**
   * Return how many patches of 2×2 pixels culling changes, and the triangles with it and without.
   * Single pixels do not count: the sky shows through cracks between the facets of vaults.
   */
  window.compare = async (pose) => {
    const [pictures, counts] = [[], []];
    for (const isCulled of [true, false]) {
      counts.push(await window.show(pose, isCulled));
      const pixels = new Uint8Array(4 * view.width * view.height);
      gl.readPixels(0, 0, view.width, view.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      pictures.push(new Uint32Array(pixels.buffer));
    }
    const patch = [0, 1, view.width, view.width + 1];
    const isChanged = (_, n) => patch.every((to) => pictures[0][n + to] !== pictures[1][n + to]);
    return [pictures[0].filter(isChanged).length, ...counts];
  };

  /** Open the gates of each storey in turn by these fractions, over and over. */
  window.openGates = (fractions) => {
    for (const { level, doors } of states) {
      [...level.gates.keys()].forEach((anchor, n) => {
        doors.open(anchor, n % 4);
        doors.setOpenness(anchor, fractions[n % fractions.length]);
      });
    }
  };
}

main();
