// Loads each of some stored texts as the page does, and plays on from it. See test_saved_run.py.

import { Campaign } from "../../dungeon3d/web/campaign.js";
import { SavedRun } from "../../dungeon3d/web/save/saved_run.js";
import { unpack } from "../../dungeon3d/web/unpack.js";

const FORWARDS = { forward: 1, right: 0, turn: 0, run: false, use: true };

function describe({ levelIndex, world, explored, score, cards }) {
  const { player, quest, health, vitals, state } = world;
  return {
    level: levelIndex,
    place: [player.col, player.row, player.yaw],
    held: Object.fromEntries(quest.inventory.held),
    left: [...state.things.byAnchor.values()]
      .filter((it) => it.visible)
      .map((it) => [it.tile.name, it.blows]),
    open: state.doors.openness.filter(Boolean).length,
    known: explored.storeys[player.storey].known.size,
    cards: cards.length,
    health,
    checkpoint: vitals.checkpoint,
    score,
  };
}

async function main({ levels, names, stamp, texts, frames }) {
  let stored;
  globalThis.location = { pathname: "/game.html" };
  Object.defineProperty(globalThis, "localStorage", {
    value: { getItem: () => stored, setItem: (_, text) => (stored = text) },
  });
  const [first] = levels;
  const game = {
    stamp,
    names,
    first,
    start: first.rules.start,
    levels: levels.map((level) => async () => level),
  };
  const results = [];
  for (stored of texts) {
    const savedRun = new SavedRun(game);
    const loaded = await savedRun.load();
    const [before, campaign] = [loaded && describe(loaded), loaded ?? new Campaign(game)];
    for (let frame = 0; frame < frames; frame++) {
      await campaign.advance(0.1, FORWARDS);
      campaign.explored.update();
    }
    savedRun.save(campaign);
    results.push({ loaded: before, played: describe(campaign), stored });
  }
  console.log(JSON.stringify(results));
}

unpack(require("fs").readFileSync(0, "utf8")).then(main);
