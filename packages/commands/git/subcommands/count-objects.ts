import { defineSubcommand } from "../subcommand.js";

export const countObjects = defineSubcommand({
  name: "count-objects",
  summary: "Count the objects that are in no pack",
  run(git) {
    const { objects } = git.repo;
    const loose = objects.looseIds();
    const blocks = loose.reduce((sum, oid) => sum + git.fs.statSync(objects.loosePath(oid)).blocks, 0);
    git.print(`${loose.length} objects, ${blocks >> 1} kilobytes\n`);
  },
});
