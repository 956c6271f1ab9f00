// The web terminal's files. They all come from this server, and the page may talk to no other.
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { Hono } from "hono";

const WEB = new URL(import.meta.url.endsWith(".ts") ? "../../../dist/web/" : "./web/", import.meta.url);
const FILES = new Map<string, string>([
  ["/", "./index.html"],
  ...["/assets/terminal.js", "/assets/terminal.css"].map((path) => [path, `.${path}`] as const),
]);
const TYPES = new Map([
  ["", "text/html"],
  [".js", "text/javascript"],
  [".css", "text/css"],
]);
const HEADERS = {
  // xterm.js writes its own style sheets.
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; img-src data:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "same-origin",
  "Cache-Control": "no-cache",
};

export function isPagePath(path: string): boolean {
  return FILES.has(path);
}

export function pageRoutes(): Hono {
  const app = new Hono();
  for (const [path, file] of FILES) {
    app.get(path, async (c) => {
      const type = `${TYPES.get(extname(path))}; charset=utf-8`;
      return c.body(await readFile(new URL(file, WEB)), 200, { ...HEADERS, "Content-Type": type });
    });
  }
  return app;
}
