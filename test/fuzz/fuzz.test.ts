import { once } from "node:events";
import net from "node:net";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { run } from "../support/run.js";
import { badInput, INTERNAL_ERROR, oddOptions, wellFormed } from "./campaigns.js";
import { mangled } from "./mangled.js";

const SEEDED = { seed: 1, numRuns: 30 };
const campaigns = { ...wellFormed, ...badInput, ...(await oddOptions(new Shell())) };

test.for(Object.keys(campaigns))("%s: generated scripts end without an internal error", { timeout: 60_000 }, (name) =>
  fc.assert(
    fc.asyncProperty(campaigns[name], async (script) => {
      const { stderr } = await run(script, { limits: { timeoutMs: 1000 } });
      expect(stderr).not.toMatch(INTERNAL_ERROR);
    }),
    SEEDED,
  ),
);

test("a damaged snapshot is restored or refused with a reason", async () => {
  const shell = new Shell({ files: { f: "text" } });
  await shell.run("a=(1 2); declare -A m=([k]=v); f() { :; }; alias l=ls; ln -s f l; ln f h; set -e");
  const isSound = async (text) => {
    try {
      const restored = Shell.restore(JSON.parse(text));
      expect((await restored.run("declare -p; f; ls -lR; cat f")).stderr).not.toMatch(INTERNAL_ERROR);
    } catch (error) {
      expect(error.message).not.toMatch(INTERNAL_ERROR);
    }
  };
  await fc.assert(fc.asyncProperty(mangled([JSON.stringify(shell.snapshot())]), isSound), {
    ...SEEDED,
    numRuns: 600,
  });
});

test("curl and wget explain a mangled response", { timeout: 60_000 }, async () => {
  let response = "";
  const server = net.createServer((socket) => socket.on("error", () => {}).once("data", () => socket.end(response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const responses = mangled([
    "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nSet-Cookie: a=b; Max-Age=9\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
    'HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Encoding: gzip\r\nContent-Disposition: attachment; filename="a"\r\n\r\nhi',
    "HTTP/1.1 302 Found\r\nLocation: /next?a=%41\r\nLast-Modified: Mon, 01 Jan 2024 00:00:00 GMT\r\n\r\n",
  ]);
  const script = `curl -sSiL --max-redirs 1 --compressed -c jar -w '%{http_code}' ${url}; wget --tries=1 --max-redirect=1 ${url}`;
  await fc.assert(
    fc.asyncProperty(responses, async (text) => {
      response = text;
      const { stdout, stderr } = await run(script, { network: { cidrs: ["127.0.0.1"] } });
      expect(stdout).toMatch(/\d{3}$/);
      expect(stderr).not.toMatch(INTERNAL_ERROR);
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

test("mangled scripts never cause an internal error", async () => {
  const tokens =
    "a x= ( ) (( )) $( ${ } { [ ] [[ ]] ' \" ` \\ $ # % / : - + ! @ * ; ;; & | < > << <<< , .. 1 if then fi case in esac for do done echo declare".split(
      " ",
    );
  const script = fc.array(fc.constantFrom(...tokens, " ", " ", "\n"), { maxLength: 14 }).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(script, async (text) => {
      expect((await new Shell().run(text, { timeoutMs: 500 })).stderr).not.toMatch(INTERNAL_ERROR);
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test("any makefile ends in success or in make's own kind of error", async () => {
  const token = fc.constantFrom(
    ..."a|b|%|:|::|=|+=|:=|;|#|\\|\n|\n|\n\t| |$|$(|)|,|$(if |$(word |$(eval |$@|ifdef |ifeq (|else|endif|define |endef|export |&".split(
      "|",
    ),
  );
  const property = fc.asyncProperty(fc.array(token, { maxLength: 25 }), async (tokens) => {
    const { exitCode, stderr } = await run("make -n", { files: { Makefile: tokens.join("") } });
    expect(exitCode === 0 || (exitCode === 2 && stderr.includes("***"))).toBe(true);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 300 });
});
