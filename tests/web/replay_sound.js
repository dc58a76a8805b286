// Plays recorded inputs by the web page's rules, and prints what is heard. See test_page_sound.py.

import { Soundscape, humsAround } from "../../dungeon3d/web/audio/soundscape.js";
import { unpack } from "../../dungeon3d/web/unpack.js";
import { Level } from "../../dungeon3d/web/world/level.js";
import { World } from "../../dungeon3d/web/world/world.js";

function replay({ rules, sounds, inputs }) {
  const [world, soundscape] = [new World(new Level(rules)), new Soundscape()];
  return inputs.map((controls) => {
    world.step(controls);
    const cues = soundscape.cues(world, sounds).map((it) => it.placement);
    const hums = [...humsAround(world, sounds)].sort(([a], [b]) => a - b).map(([, it]) => it);
    return [cues, hums].map((each) => each.flatMap(({ gain, pan, muffle }) => [gain, pan, muffle]));
  });
}

unpack(require("fs").readFileSync(0, "utf8")).then((walk) =>
  console.log(JSON.stringify(replay(walk))),
);
