// Drives the terminal's page in a real Chromium.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);
export const hasChromium = executablePath !== undefined;
export const PATIENCE = { timeout: 30_000, interval: 20 };
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

async function drive(page, url) {
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  await page.goto(url);
  const text = async () =>
    (await page.locator(".xterm-rows > div").allTextContents())
      .map((row) => row.replaceAll("\xa0", " ").trimEnd())
      .join("\n")
      .trim();
  const see = (wanted) => expect.poll(text, PATIENCE).toMatch(wanted);
  const press = (key) => page.keyboard.press(key);
  const enter = async (line, wanted) => {
    await see(/\$$/);
    await page.keyboard.insertText(line);
    await press("Enter");
    await see(wanted);
  };
  const paste = async (pasted) => {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.evaluate((value) => navigator.clipboard.writeText(value), pasted);
    await press("Control+v");
  };
  const notice = (wanted) => page.locator("[role=status], [role=alert]").getByText(wanted).waitFor();
  const click = (name) => page.getByRole("button", { name }).click();
  const id = () => new URL(page.url()).hash.slice(1);
  return { page, faults, see, enter, paste, notice, id, press, click, openTab: () => openTab(page.context(), url) };
}

async function openTab(context, url) {
  return drive(await context.newPage(), url);
}

/** Starts a browser for the suite. What it gives opens a page with a storage of its own, until the test ends. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
    browser = await chromium.launch({ executablePath, args });
  }, 60_000);
  afterAll(() => browser.close());
  return async (url, options = {}, prepare = undefined) => {
    const context = await browser.newContext({ viewport: { width: 860, height: 470 }, ...options });
    onTestFinished(() => context.close());
    await prepare?.(context);
    return openTab(context, url);
  };
}

/** Builds the playground for the suite, and serves it under a sub-path with no header but the type. */
export function usePlayground() {
  const site = { url: "", prelude: "" };
  const server = createServer(({ url }, response) => {
    const file = join(site.folder, url.replace(/\/$/, "/index.html"));
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" });
    // A test cannot otherwise run code in a worker before the worker's own.
    if (url.endsWith("/worker.js")) response.write(site.prelude);
    response.end(readFileSync(file));
  });
  beforeAll(async () => {
    site.folder = mkdtempSync(join(tmpdir(), "memsh-site-"));
    execFileSync(process.execPath, ["scripts/playground.mjs", "--out", join(site.folder, "some/where")]);
    await once(server.listen(0, "127.0.0.1"), "listening");
    site.url = `http://127.0.0.1:${server.address().port}/some/where/`;
  }, 60_000);
  afterAll(() => {
    server.close();
    rmSync(site.folder, { recursive: true });
  });
  return site;
}
