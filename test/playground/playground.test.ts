// What only the playground does; ../terminal/page.test.ts has the rest. MEMSH_SCREENSHOT=FILE takes the docs' picture.
import { describe, expect, onTestFinished, test } from "vitest";
import { hasChromium, PATIENCE, useBrowser, usePlayground } from "../support/page.js";

const SUGGESTIONS = {
  "Look around": /└── shop.yaml\n/,
  "Run a script": /\nSat ▇{25} 204\n/,
  Search: /\nshop.yaml:4: +# TODO/,
  "Query JSON": /\n\{"item":"croissant"/,
  "Sum with awk": /\n86\n/,
  "Use SQL": /│ tart +│ 111 +│/,
  "Edit and diff": /\n\+ +weekdays: \{ open: "06:30"/,
  "Read the history": /Open the bakery\n/,
  "Page a log": /^04:00 INFO oven at \d+ °C\n/,
};
const WIDE = { viewport: { width: 1100, height: 720 } };

describe.skipIf(!hasChromium)("the playground, in Chromium", () => {
  const open = useBrowser();
  const site = usePlayground();

  async function limitStorage(page, spare) {
    const browser = await page.context().newCDPSession(page);
    const { origin } = new URL(site.url);
    const { usage } = await browser.send("Storage.getUsageAndQuota", { origin });
    await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: usage + spare });
  }

  test("runs each command that it suggests, and asks nothing of other places", async () => {
    const asked = [];
    const { page, faults, see, enter, press, click } = await open(site.url, WIDE, (context) =>
      context.on("request", (request) => asked.push(request.url())),
    );
    await enter('echo "[$(git status -s)]"', /\n\[\]\n/);
    expect(await page.locator("#suggestions button").count()).toBe(Object.keys(SUGGESTIONS).length);
    for (const [name, output] of Object.entries(SUGGESTIONS)) {
      await see(/\$$/);
      await page.keyboard.type("draft");
      await click(name);
      await press("Enter");
      await see(output);
    }
    await click("Run a script");
    await press("q");
    await see(/\$ .\/report.sh$/);
    await press("Control+u");
    await enter("node -p 6*7; lua -e 'print(43)'; yq .name shop.yaml", /\n42\n43\nThe bakery\n/);
    expect(asked.filter((url) => !url.startsWith(site.url))).toEqual([]);
    expect(faults).toEqual([]);
    if (!process.env.MEMSH_SCREENSHOT) return;
    await enter("git restore .; clear", /^\S+\$$/);
    for (const name of ["Run a script", "Query JSON", "Use SQL", "Edit and diff"]) {
      await click(name);
      await press("Enter");
      await see(SUGGESTIONS[name]);
      await see(/\$$/);
    }
    await page.mouse.move(0, 0);
    await page.screenshot({ path: process.env.MEMSH_SCREENSHOT });
  });

  test("can be used with the keyboard alone", async () => {
    const { page, see, press } = await open(site.url);
    await see(/\$$/);
    for (const key of ["Shift+Tab", "Shift+Tab", "Enter", "Enter"]) await press(key);
    await see(SUGGESTIONS["Read the history"]);
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Terminal input");
  });

  test("keeps files and history over a reload, and seeds the sample once", async () => {
    const { page, see, enter, press } = await open(site.url);
    await enter("echo mine > README.md; rm menu.json; mkdir -p ~/d/empty ~/e/f; cd ~/d; touch /tmp/t", /d\$$/);
    await enter("printf '\\377' > é; chmod 600 é; ln -s é soft; ln é hard; rm -r ~/e; mkdir /lost", /denied\n.*\$$/);
    await page.reload();
    await see(/^\S+bakery\$$/);
    await press("ArrowUp");
    await see(/\$ printf/);
    await press("Control+u");
    await enter(
      "cat README.md menu.json; ls ~ /tmp",
      /\nmine\ncat: menu.json: No such.*\n.*\nbakery +d\n\n\/tmp:\nt\n/,
    );
    await enter(
      "cd ~/d; stat -c '%A %h %N' *; od -An -tx1 soft",
      /\ndrwxr-xr-x 2 'empty'\n-rw------- 2 'hard'\nl\S+ 1 'soft' -> 'é'\n-rw------- 2 'é'\n ff\n/,
    );
    await enter("cd /; rm -r ~/*; echo gone", /\ngone\n.*\$$/);
    await page.reload();
    await enter("ls -A | wc -l", /\n0\n/);
  });

  test("two tabs see each other's work, and neither overwrites it", async () => {
    const one = await open(site.url);
    const two = await one.openTab();
    await one.enter("echo first > f; ln -s f link; echo done", /\ndone\n.*\$$/);
    await two.enter("cat link; echo slow > f; read", /\nfirst$/);
    await one.enter("echo quick > f; cat f", /\nquick\n.*\$$/);
    await two.press("Enter");
    await two.see(/cannot save \/home\/user\/bakery\/f: .*changed/);
    await two.notice("Some changes are not saved");
    await two.enter("mv f g", /mv f g\n[\s\S]*\$$/);
    await two.page.locator("#warning").waitFor({ state: "hidden" });
    await one.enter("cat f g", /\nquick\nslow\n/);
    await one.page.reload();
    await one.enter("history | grep -c '[>] f'", /\n3\n/);
  });

  test("asks before a reload that would lose work", async () => {
    const { page, enter, press, see } = await open(site.url);
    await enter("echo work > f; echo ready; read", /\nready$/);
    const [dialog] = await Promise.all([
      page.waitForEvent("dialog"),
      page.evaluate(() => void setTimeout(() => location.reload())),
    ]);
    expect(dialog.type()).toBe("beforeunload");
    await dialog.dismiss();
    await press("Control+c");
    await see(/\$$/);
    await page.reload();
    await enter("cat f", /\nwork\n/);
  });

  test("starts afresh only after a yes, and spares the origin's other files", async () => {
    const { page, enter, see, click } = await open(site.url);
    const names = () => page.evaluate(async () => Array.fromAsync((await navigator.storage.getDirectory()).keys()));
    await page.evaluate(async () => (await navigator.storage.getDirectory()).getFileHandle("other", { create: true }));
    await enter("rm menu.json; echo kept > ~/mine", /mine\n.*\$$/);
    page.once("dialog", (dialog) => dialog.dismiss());
    await click("Start afresh");
    await enter("cat ~/mine; while :; do :; done", /\nkept$/);
    page.once("dialog", (dialog) => dialog.accept());
    await click("Start afresh");
    await see(/^\S+\$$/);
    await enter("ls ~; git status -s; history | wc -l", /\nbakery\n1\n/);
    expect((await names()).sort()).toEqual(["memsh-playground", "other"]);
  });

  test("opens the layout of the first release, and finishes a first visit that was cut short", async () => {
    const { page, enter, see } = await open(site.url);
    const put = (path, text) =>
      page.evaluate(
        async ([names, text]) => {
          let folder = await navigator.storage.getDirectory();
          for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create: true });
          const file = await (await folder.getFileHandle(names.at(-1), { create: true })).createWritable();
          await file.write(text);
          await file.close();
        },
        [`memsh-playground/${path}`.split("/"), text],
      );
    await see(/\$$/);
    await put("home/bakery/sales.csv", "");
    await put("unfinished", "");
    await page.reload();
    await enter("wc -l < sales.csv", /\n25\n/);
    await put("home/a", "one\n");
    await put("tmp/b", "two\n");
    await put("history", "echo é\0two\nlines\0");
    await page.reload();
    await enter("cat ~/a /tmp/b; history", /\none\ntwo\n +1 +echo é\n +2 +two\nlines\n +3 /);
  });

  test("says that the storage is full, and saves once there is room", async () => {
    const { page, enter, notice, see } = await open(site.url, { viewport: { width: 1500, height: 500 } });
    await see(/\$$/);
    await limitStorage(page, 100_000);
    await page.reload();
    await enter("seq 2000000 > big", /^.*\n.*cannot save \S+big: .*storage is full\)\n.*kept in the shell.*\n.*\$$/);
    await notice("Some changes are not saved");
    await enter("tail -n 2 big > small; rm big; echo done", /\ndone\n.*\$$/);
    await expect.poll(() => page.locator("#warning").isHidden(), PATIENCE).toBe(true);
    await page.reload();
    await enter("cat small", /\n1999999\n2000000\n/);
  });

  test("works in memory, and says so, where the browser refuses its storage", async () => {
    site.prelude =
      'navigator.storage.getDirectory = async () => { throw new DOMException("<b>no</b>", "SecurityError") };';
    onTestFinished(() => {
      site.prelude = "";
    });
    const { enter, notice } = await open(site.url);
    await notice("This browser is not keeping your files (<b>no</b>)");
    await enter("git log --oneline | wc -l", /\n3\n/);
  });

  test("says when its shell cannot start, and tries again", async () => {
    site.prelude = 'throw new Error("broken");';
    const { enter, notice, click } = await open(site.url);
    await notice(/the shell has stopped: .*broken/).finally(() => {
      site.prelude = "";
    });
    await click("New prompt");
    await enter("echo back", /\nback\n/);
  });
});
