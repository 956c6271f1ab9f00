// What only the server's page does; ../terminal/page.test.ts has the rest. MEMSH_SCREENSHOT=FILE takes the docs' picture.
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasChromium, useBrowser } from "../support/page.js";
import { ID, startServer } from "../support/server.js";
import { scratch } from "../support/terminal.js";

describe.skipIf(!hasChromium)("in Chromium", () => {
  const openPage = useBrowser();

  test("keeps its session over a reload, and Back returns to it", async () => {
    const { url, run } = await startServer();
    const { page, faults, see, enter } = await openPage(url);
    await enter("v='<b>é</b>'; echo $v", /\n<b>é<\/b>\n.*\$$/);
    await page.reload();
    await see(/\$$/);
    expect((await run("echo $v", new URL(page.url()).hash.slice(1))).output).toBe("<b>é</b>\n");
    await enter("exit", /exit/);
    await page.getByRole("button", { name: "Reconnect" }).waitFor();
    await page.getByRole("button", { name: "New session" }).click();
    await see(/^\S*\$$/);
    await enter('echo "[$v]"', /\n\[\]\n/);
    await page.goBack();
    await see(/^\S*\$$/);
    await enter("echo $v", /\n<b>é<\/b>\n/);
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

  test("keeps an idle session, and says when one is gone", async () => {
    const { url, ask, run } = await startServer({ ttlMs: 6000 });
    const { page, enter, notice, id } = await openPage(url);
    await enter("v=kept; echo set", /\nset\n/);
    const first = id();
    await run("true");
    const ids = async () => (await ask("GET", "/sessions")).body.map((session) => session.id);
    await expect.poll(ids, { timeout: 30_000, interval: 200 }).toEqual([first]);
    await enter("echo $v", /\nkept\n/);
    await ask("DELETE", `/session/${first}`);
    await notice("the session has expired or was deleted");
    await page.reload();
    await notice("the session has expired or was deleted");
    expect(await ids()).not.toContain(first);
  });

  test("says why it waits, and reconnects with its scrollback and key", async () => {
    const options = { apiKey: "key", store: scratch() };
    const { url, server } = await startServer(options);
    const { page, see, enter, notice, press } = await openPage(url);
    for (const key of ["ключ", "key"]) {
      await notice(key === "key" ? "wrong API key" : "needs its API key");
      await page.getByLabel("API key").fill(key);
      await press("Enter");
    }
    await enter("v=kept; echo before", /\nbefore\n.*\$$/);
    await server.close();
    await notice("cannot reach the server; reconnecting");
    await startServer({ ...options, port: Number(new URL(url).port) });
    await see(/\nbefore\n.*\$\n.*\$$/);
    await enter("echo $v; sleep 1000", /\nkept$/);
    const other = await openPage(page.url());
    await other.page.getByLabel("API key").fill("key");
    await other.press("Enter");
    await other.see(/waiting for the session, which is busy/);
    await press("Control+c");
    await other.see(/\$$/);
  }, 120_000);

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
