// An application with one shell on a folder. It runs each script that its parent sends, and answers with the output.
import { Shell } from "../dist/index.js";

const shell = new Shell({ mounts: { "/work": process.argv[2] }, cwd: "/work" });
process.on("message", async (script) => process.send((await shell.run(script)).stdout));
