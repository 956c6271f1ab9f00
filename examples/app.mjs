// A Node app that summarises a log with the usual tools, without a subprocess.
import { Shell } from "memsh";

const log = ["GET /home 200", "GET /cart 500", "POST /cart 500", "GET /home 200", "GET /help 404"].join("\n");
const sh = new Shell({ files: { "/logs/access.log": `${log}\n` } });

// A value in the template is data, whatever it holds.
const status = process.argv[2] ?? "500";
const { stdout } = await sh.$`
  grep -w -- ${status} /logs/access.log | cut -d' ' -f2 | sort | uniq -c | tee report.txt
`;

console.log(stdout.trim());
console.log(`report.txt has ${sh.fs.statSync("/home/user/report.txt").size} bytes`);
