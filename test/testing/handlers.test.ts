// The real curl, wget and git against handlers as people write them, with no socket.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Hono } from "hono";
import { basicAuth } from "hono/basic-auth";
import { getCookie, setCookie } from "hono/cookie";
import { getResponse, HttpResponse, http } from "msw";
import { describe, expect, onTestFinished, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { virtualClock } from "../../packages/testing/index.js";
import { hasProgram } from "../support/real.js";
import { scripts } from "../support/run.js";

const served = (fetch) => ({ clock: virtualClock(), network: { domains: ["api.test"], fetch } });

const app = new Hono()
  .use("/private", basicAuth({ username: "ada", password: "key" }))
  .get("/items/:id", (c) => c.json({ id: c.req.param("id"), q: c.req.query("q") }))
  .post("/items", async (c) => c.json(await c.req.json(), 201))
  .post("/upload", async (c) => {
    const { name, file } = await c.req.parseBody();
    return c.text(`${name} ${await file.text()}`);
  })
  .get("/login", (c) => {
    setCookie(c, "a", "1");
    setCookie(c, "b", "2");
    return c.redirect("/me");
  })
  .get("/me", (c) => c.json(getCookie(c)))
  .get("/private", (c) => c.text("in\n"))
  .get("/busy", (c) => c.text("later", 503, { "Retry-After": "600" }));

const handlers = [
  http.get("https://api.test/items/:id", ({ params, request }) =>
    HttpResponse.json({ id: params.id, q: new URL(request.url).searchParams.get("q") }),
  ),
  http.post("https://api.test/items", async ({ request }) => HttpResponse.json(await request.json(), { status: 201 })),
  http.post("https://api.test/upload", async ({ request }) => {
    const form = await request.formData();
    return HttpResponse.text(`${form.get("name")} ${await form.get("file").text()}`);
  }),
  http.get(
    "https://api.test/busy",
    () => new HttpResponse("later", { status: 503, headers: { "Retry-After": "600" } }),
  ),
  http.get("https://api.test/down", () => HttpResponse.error()),
];

const COMMON = [
  ["a query", "curl -sG -d q=é https://api.test/items/7", '{"id":"7","q":"é"}'],
  ["JSON", `curl -s --json '{"a":1}' -w ' %{http_code}' https://api.test/items`, '{"a":1} 201'],
  ["a form", "echo hi >f; curl -s -F name=n -F file=@f https://api.test/upload", "n hi\n"],
  ["retries", "curl -fs --retry 2 https://api.test/busy; echo $? $SECONDS", "22 1200\n"],
  ["a status line", "curl -si https://api.test/busy | head -1", "HTTP/1.1 503 Service Unavailable\r\n"],
  ["wget", "wget -q https://api.test/items/7?q=a -O f; cat f", '{"id":"7","q":"a"}'],
  ["wget's post", "wget -qO- --post-data '[1]' https://api.test/items", "[1]"],
];

describe("a Hono app", () => {
  const rows = [
    ...COMMON,
    ["cookies over a redirect", "curl -sL -c jar https://api.test/login", '{"a":"1","b":"2"}'],
    [
      "a password",
      "wget -qO- --user ada --password key https://api.test/private; curl -su ada:key https://api.test/private",
      "in\nin\n",
    ],
    ["HEAD", "curl -sI -o /dev/null -w '%{http_code} %{size_download}' https://api.test/me", "200 0"],
    ["no such route", "wget -q https://api.test/none; echo $?", "8\n"],
  ];
  scripts(rows.map((row) => [...row, served(app.fetch)]));
});

describe("msw's handlers", () => {
  const rows = [
    ...COMMON,
    ["a network error", "curl -s https://api.test/down; echo $?", "7\n"],
    ["no handler", "curl -sS https://api.test/none", { stderr: expect.stringContaining("gave no Response") }],
  ];
  scripts(rows.map((row) => [...row, served((request) => getResponse(handlers, request))]));
});

test.skipIf(!hasProgram("git")).each([
  ["Hono", (backend) => new Hono().all("*", (c) => backend(c.req.raw)).fetch],
  ["msw", (backend) => (request) => getResponse([http.all("*", ({ request }) => backend(request))], request)],
])("git clones and pushes through %s", async (_, serve) => {
  const root = mkdtempSync(join(tmpdir(), "memsh-handler-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  execFileSync("git", ["init", "-q", "--bare", "-b", "main", join(root, "r")]);
  const backend = async (request) => {
    const { pathname, search } = new URL(request.url);
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "ada",
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers.get("content-type") ?? "",
    };
    const reply = execFileSync("git", ["http-backend"], { env, input: Buffer.from(await request.arrayBuffer()) });
    const end = reply.indexOf("\r\n\r\n");
    const headers = reply.toString("utf8", 0, end).split("\r\n");
    return new Response(reply.subarray(end + 4), { headers: headers.map((line) => line.split(": ")) });
  };
  const { output } = await new Shell(served(serve(backend))).run(`
    git init -qb main a; cd a; seq 9999 >f; git add f; git commit -qm one; git push -q https://api.test/r main
    cd; git clone -q https://api.test/r b; git -C b log --format=%s; tail -1 b/f`);
  expect(output).toBe("one\n9999\n");
});
