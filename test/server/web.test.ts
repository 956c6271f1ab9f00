// The web terminal in a real Chromium. With MEMSH_SCREENSHOT=FILE, this also takes the picture in the docs.
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { ID, startServer } from "../support/server.js";

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

async function openPage(url) {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 860, height: 470 } });
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  await page.goto(url);
  const text = async () =>
    (await page.locator(".xterm-rows > div").allTextContents())
      .map((row) => row.replaceAll("\xa0", " ").trimEnd())
      .join("\n")
      .trim();
  const see = (wanted) => expect.poll(text, { timeout: 30_000 }).toMatch(wanted);
  const enter = async (line, wanted) => {
    await see(/\$$/);
    await page.keyboard.type(`${line}\n`);
    await see(wanted);
  };
  return { page, faults, see, enter, press: (key) => page.keyboard.press(key) };
}

describe.skipIf(executablePath === undefined)("in Chromium", () => {
  test("has history, completion, Ctrl-C and the pager, and keeps its session", async () => {
    const { url, run } = await startServer();
    const { page, faults, see, enter, press } = await openPage(url);
    await enter("v='<b>é</b>'; echo $v", /\n<b>é<\/b>\n.*\$$/);
    await press("ArrowUp");
    await see(/\n.*\$ v='<b>é<\/b>'; echo \$v$/);
    await press("Control+u");
    await page.keyboard.type("whoa");
    await press("Tab");
    await see(/\$ whoami$/);
    await press("Enter");
    await enter("yes", /^y\ny\n/);
    await press("Control+c");
    await enter("echo $?", /\n130\n/);
    await enter("seq 500 | less", /^1\n2\n3\n/);
    await page.keyboard.type("/^333\n");
    await see(/^333\n334\n/);
    await press("q");
    await page.setViewportSize({ width: 400, height: 470 });
    await expect.poll(() => page.locator(".xterm-screen").evaluate((screen) => screen.clientWidth)).toBeLessThan(400);
    await enter("tput cols", /\n[34]\d\n/);
    await page.reload();
    await see(/\$$/);
    await press("ArrowUp");
    await see(/\$ tput cols$/);
    await press("Control+u");
    expect((await run("echo $v", new URL(page.url()).hash.slice(1))).output).toBe("<b>é</b>\n");
    await enter("exit", /exit/);
    await page.getByRole("button", { name: "Reconnect" }).waitFor();
    await page.getByRole("button", { name: "New session" }).click();
    await see(/^\S*\$$/);
    await enter('echo "[$v]"', /\n\[\]\n/);
    expect(faults).toEqual([]);
  });

  test("asks for the API key, and joins a session by its id", async () => {
    const { url, run, server } = await startServer({ apiKey: "s3/cr+t=" });
    await run(`mkdir -p shop/reports; cd shop; printf 'item,count\\napples,12\\npears,7\\nplums,30\\n' > stock.csv
      echo '{"name": "shop", "open": true, "tags": ["fruit", "local"]}' > shop.json`);
    const { page, enter } = await openPage(`${url}/#${ID}`);
    for (const key of ["wrong", "s3/cr+t="]) {
      await page.getByText(key === "wrong" ? "this server needs its API key" : "wrong API key").waitFor();
      await page.getByLabel("API key").fill(key);
      await page.getByRole("button", { name: "Connect", exact: true }).click();
    }
    await enter("ls", /reports +shop.json +stock.csv/);
    await enter("sort -t, -k2nr stock.csv | column -ts,", /plums +30/);
    await enter("jq -c .tags shop.json", /"fruit"/);
    await enter("git init -q && git add . && git commit -qm 'Count the stock'", /stock'\n.*\$$/);
    await enter("sed -i s/pears,7/pears,9/ stock.csv && git diff", /\+pears,9\n[\s\S]*\$$/);
    if (process.env.MEMSH_SCREENSHOT) await page.screenshot({ path: process.env.MEMSH_SCREENSHOT });
    await server.close();
    await page.getByText("the server is shutting down").waitFor();
  });

  test("a page of another origin cannot use the server", async () => {
    const { url, ask } = await startServer();
    const other = createServer((_, response) => response.end("<p>other</p>"));
    await new Promise((resolve) => other.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void other.close());
    const { page } = await openPage(`http://127.0.0.1:${other.address().port}`);
    const outcome = await page.evaluate(async (target) => {
      await fetch(`${target}/session/new/snapshot`, {
        method: "POST",
        mode: "no-cors",
        body: '{"version":1,"cwd":"/"}',
      });
      const socket = new WebSocket(`${target.replace("http", "ws")}/terminal`, "memsh");
      return new Promise((resolve) => {
        socket.onopen = socket.onerror = ({ type }) => resolve(type);
      });
    }, url);
    expect(outcome).toBe("error");
    expect((await ask("GET", "/sessions")).body).toEqual([]);
  });
});
