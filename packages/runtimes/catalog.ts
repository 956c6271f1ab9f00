import type { Runtime } from "./runtime.js";

export const RUNTIMES: ReadonlyMap<string, Runtime> = new Map<string, Runtime>([
  [
    "python",
    {
      commands: ["python3", "python"],
      revision: 1,
      recipe: () => import("./recipes/python.js"),
      command: () => import("./commands/python.js"),
    },
  ],
  [
    "go",
    {
      commands: ["go", "gofmt"],
      revision: 1,
      recipe: () => import("./recipes/go.js"),
      command: () => import("./commands/go/index.js"),
    },
  ],
]);
