// The terminal's page in a real Chromium, on a server and in the playground.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasChromium, useBrowser, usePlayground } from "../support/page.js";
import { startServer } from "../support/server.js";
import { scratch } from "../support/terminal.js";

describe.skipIf(!hasChromium).each([
  ["on a server", "Reconnect", () => startServer],
  [
    "in the playground",
    "New prompt",
    () => {
      const site = usePlayground();
      return () => site;
    },
  ],
])("the page %s", (_, again, useHome) => {
  const [openPage, reachHome] = [useBrowser(), useHome()];
  const open = async (options) => openPage((await reachHome()).url, options);

  test("has history, completion, Ctrl-C and the pager", async () => {
    const { page, faults, see, enter, press } = await open();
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
    expect(faults).toEqual([]);
  });

  test("stops a busy loop, redraws the pager on a resize, and edits for read -e", async () => {
    const { page, see, enter, press } = await open();
    for (const loop of [
      "while :; do :; done",
      "awk 'BEGIN { for (;;); }'",
      "jq -n 'last(repeat(1))'",
      "js -e 'for(;;);'",
    ]) {
      await enter(`echo go; ${loop}`, /\ngo$/);
      await press("Control+c");
    }
    await enter("seq 100 | less", /\n:$/);
    await page.setViewportSize({ width: 860, height: 800 });
    await see(/^1\n[\s\S]*\n40\n[\s\S]*:$/);
    await press("q");
    await enter("read -ep 'v? ' v; echo \"[$v]\"", /\nv\?$/);
    for (const key of ["a", "c", "ArrowLeft", "b", "Enter"]) await press(key);
    await see(/\n\[abc\]\n/);
  });

  test("says why the shell has ended, and gives it a new prompt", async () => {
    const { enter, notice, click, press } = await open();
    await enter("v=kept; exit 3", /exit 3/);
    await notice(/^the shell exited with status 3$/);
    await click(again);
    await enter("set -e; false", /false/);
    await notice("status 1; set -e is on");
    await press("Enter");
    await enter("echo $v", /exit 3\n[\s\S]*\nkept\n/);
  });

  test("edits among emoji and in a pasted script, copies, and takes a long paste", async () => {
    const { page, faults, see, enter, paste, press } = await open();
    await see(/\$$/);
    await paste("echo 😀😀🇫🇷abc🇩🇪");
    await see(/abc🇩🇪$/);
    for (const key of ["Backspace", "ArrowLeft", "ArrowLeft"]) await press(key);
    await expect.poll(() => page.locator(".xterm-cursor").textContent(), { timeout: 30_000 }).toBe("b");
    await page.keyboard.type("-\n");
    await see(/\n😀😀🇫🇷a-bc\n.*\$$/);
    await paste("echo one\necho two");
    await see(/two$/);
    await press("ArrowUp");
    await page.keyboard.type("!\n");
    await see(/\none!\ntwo\n/);

    await enter("echo started; sleep 1000", /\nstarted$/);
    await page.mouse.dblclick(30, (await page.locator(".xterm-screen").boundingBox()).y + 8);
    await press("Control+c");
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/^user@/);
    await press("Control+c");

    const text = `${"é😀".padEnd(199, "x")}\n`.repeat(6500);
    await enter("echo ready; cat > big", /\nready$/);
    await paste(text);
    await press("Control+d");
    await enter("md5sum big", createHash("md5").update(text).digest("hex"));
    expect(faults).toEqual([]);
  }, 120_000);

  test("takes files and folders in, and gives them out", async () => {
    const { page, faults, enter, notice } = await open();
    const bytes = Buffer.from(Array.from({ length: 1_500_000 }, (_, index) => index % 251));
    const folder = scratch({ "-a $(b).bin": bytes, "picked/sub/x": "x\n", "dropped/sub/y": "y\n", note: "new\n" });
    await enter("cd; mkdir in; cd in; echo old > note; set -eCx; trap 'rm note' EXIT", /in\$$/);
    page.once("dialog", (dialog) => dialog.dismiss());
    await page.locator("#files").setInputFiles([join(folder, "-a $(b).bin"), join(folder, "note")]);
    await notice("uploaded 1 file, and left out 1");
    await page.locator("#folder").setInputFiles(join(folder, "picked"));
    await notice(/uploaded 1 file$/);
    await enter("cat note picked/sub/x", /\nold\nx\n/);
    page.once("dialog", (dialog) => dialog.accept());
    const browser = await page.context().newCDPSession(page);
    const data = { items: [], files: [join(folder, "dropped"), join(folder, "note")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    await notice("uploaded 2 files");
    await enter("cat note dropped/sub/y", /\nnew\ny\n/);
    const askFor = (path) => {
      page.once("dialog", (dialog) => dialog.accept(path));
      return page.getByRole("button", { name: "Download" }).click();
    };
    const download = async (path) => (await Promise.all([page.waitForEvent("download"), askFor(path)]))[0];
    expect(readFileSync(await (await download("-a $(b).bin")).path()).equals(bytes)).toBe(true);
    const archive = await download("picked/");
    expect(archive.suggestedFilename()).toBe("picked.tar.gz");
    expect(String(execFileSync("tar", ["-xzOf", await archive.path(), "picked/sub/x"]))).toBe("x\n");
    await askFor("missing");
    await notice("missing: there is no such file or folder");
    expect(faults).toEqual([]);
  });

  test("keeps a file's name as text, and shows a job's output after a transfer", async () => {
    const { page, faults, enter, notice, see } = await open();
    const name = "<img src=x onerror=oops()>\\%5c.crswap";
    await enter("cd; { until [ -e '<'* ]; do sleep 0.05; done; sleep 1; cat '<'*; } &", /\[1\].*\n.*\$$/);
    await page.locator("#files").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from("inside\n") });
    await notice("uploaded 1 file");
    await see(/\ninside\n/);
    await page.reload();
    await enter("cd; echo '<'*", `\n${name}\n`);
    page.once("dialog", (dialog) => dialog.accept(`${name}2`));
    await page.getByRole("button", { name: "Download" }).click();
    await notice(`${name}2: there is no such file`);
    expect(faults).toEqual([]);
  });

  test("on a phone, scrolls by touch and has the missing keys", async () => {
    const phone = { viewport: { width: 380, height: 600 }, hasTouch: true, isMobile: true };
    const { page, see, enter } = await open(phone);
    const tap = (name) => page.getByRole("button", { name, exact: true }).tap();
    await enter("seq 40", /\n40\n.*\$$/);
    const browser = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => browser.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", { x: 100, y: 160 });
    for (let y = 200; y <= 520; y += 40) await touch("touchMove", { x: 100, y });
    await touch("touchEnd");
    await see(/\$ seq 40\n1\n/);
    await tap("Up");
    await see(/\$ seq 40$/);
    await tap("Ctrl");
    await page.keyboard.type("uwhoa");
    await tap("Tab");
    await see(/\$ whoami$/);
  });
});
