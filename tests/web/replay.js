// Plays recorded inputs by the web page's rules, and prints what follows each. See test_parity.py.

import { readAddress } from "../../dungeon3d/web/address.js";
import { unpack } from "../../dungeon3d/web/unpack.js";
import { latestMessage } from "../../dungeon3d/web/world/events.js";
import { Explored } from "../../dungeon3d/web/world/explored.js";
import { Level } from "../../dungeon3d/web/world/level.js";
import { World } from "../../dungeon3d/web/world/world.js";

function replay({ rules, address, inputs }) {
  const level = new Level(rules);
  const world = new World(level, readAddress(address, level).start);
  const explored = new Explored(world);
  const steps = inputs.map((controls, number) => {
    world.step(controls);
    if (number % 20 === 0) explored.update();
    const { player, state, score } = world;
    return {
      places: [
        player.col,
        player.row,
        player.height,
        player.yaw,
        ...[...state.chasers, ...world.events].flatMap((it) => [it.col, it.row]),
      ],
      facts: {
        score: [score.treasure, score.secrets, score.hurts],
        keys: [...world.keys].sort(),
        finished: world.finished,
        events: world.events.map(({ kind, tile }) => [kind, tile.name]),
        message: latestMessage(world.events),
        sign: world.sign,
        gate: world.gateAhead(),
        moving: state.doors.moving.size,
      },
    };
  });
  return { steps, known: [...explored.known].sort((a, b) => a - b) };
}

unpack(require("fs").readFileSync(0, "utf8")).then((walk) =>
  console.log(JSON.stringify(replay(walk))),
);
