// Plays recorded inputs by the web page's rules, and prints what follows each. See test_parity.py.
// On the way it checks that the world can be saved and restored.

import { readAddress } from "../../dungeon3d/web/address.js";
import { restore, snapshotOf } from "../../dungeon3d/web/save/snapshot.js";
import { unpack } from "../../dungeon3d/web/unpack.js";
import { Explored } from "../../dungeon3d/web/world/explored.js";
import { Level } from "../../dungeon3d/web/world/level.js";
import { World } from "../../dungeon3d/web/world/world.js";

/** What a player could tell of a world and its map. */
function outward({ world, explored }) {
  const { player, states, quest, score, health, sign, prompt, vitals, triggers } = world;
  return [
    [player.col, player.row, player.storey, player.yaw, score, health, sign, prompt],
    [vitals.checkpoint, triggers.arrival, quest.inventory.held, quest.spent],
    explored.storeys.map(({ known }) => known),
    states.map(({ doors }) => [doors.openness, doors.moving]),
    allThings(states).map((it) => [
      it.col,
      it.row,
      it.storey,
      it.visible,
      it.isUsed,
      it.hasRemains,
      it.blows,
    ]),
  ];
}

function allThings(states) {
  return states.flatMap(({ things }) => [...things.byAnchor.values()]);
}

/** Throws unless a saved world comes back as it was. */
function requireRoundTrip(world, explored) {
  const saved = JSON.parse(JSON.stringify(snapshotOf(world, explored)));
  require("assert").deepEqual(outward(restore(world.level, saved)), outward({ world, explored }));
}

function replay({ rules, address, inputs }) {
  const level = new Level(rules);
  const world = new World(level, readAddress(address, level).start);
  const explored = new Explored(world);
  const steps = inputs.map((controls, number) => {
    world.step(controls);
    if (number % 20 === 0) explored.update();
    if (number % 47 === 0 && !world.walker.isAloft) requireRoundTrip(world, explored);
    const { player, states, score, quest } = world;
    const things = states.flatMap((state) => state.things.shown());
    return {
      places: [
        player.col,
        player.row,
        player.height,
        player.yaw,
        player.storey,
        ...things.flatMap((it) => [it.col, it.row, it.storey, it.drop]),
        ...world.events.flatMap((it) => [it.col, it.row, it.storey]),
      ],
      facts: {
        score: [score.treasure, score.secrets, score.hurts],
        keys: quest.inventory.keys.sort(),
        held: [...quest.inventory.held],
        health: world.health,
        things: things.map((it) => [
          it.tile.name,
          it.visible,
          it.isUsed,
          it.blows,
          it.flinch,
          it.fall,
        ]),
        left: allThings(states).filter((it) => it.visible).length,
        openness: states.map(({ doors }) => doors.openness.reduce((sum, each) => sum + each)),
        wasSentBack: world.vitals.wasSentBack,
        finished: world.finished,
        events: world.events.map(({ kind, tile }) => [kind, tile.name]),
        news: quest.news,
        sign: world.sign,
        prompt: world.prompt,
        moving: states.map(({ doors }) => doors.moving.size),
      },
    };
  });
  return { steps, known: [...explored.storeys[world.player.storey].known].sort((a, b) => a - b) };
}

unpack(require("fs").readFileSync(0, "utf8")).then((walk) =>
  console.log(JSON.stringify(replay(walk))),
);
