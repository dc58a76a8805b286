// Unpacks each line of its input, and prints the results as JSON.

import { unpack } from "../../dungeon3d/web/unpack.js";

Promise.all(require("fs").readFileSync(0, "utf8").split("\n").map(unpack)).then((values) =>
  console.log(JSON.stringify(values, (_, it) => (ArrayBuffer.isView(it) ? [...it] : it))),
);
