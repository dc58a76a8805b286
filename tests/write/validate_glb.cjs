// Prints what the Khronos validator holds against each GLB named: errors and warnings, as JSON.
const fs = require("fs");
const validator = require("../../.ci/node_modules/gltf-validator");

Promise.all(
  process.argv.slice(2).map(async (path) => {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
    return report.issues.messages.filter((m) => m.severity <= 1).map((m) => ({ path, ...m }));
  }),
).then((lists) => console.log(JSON.stringify(lists.flat())));
