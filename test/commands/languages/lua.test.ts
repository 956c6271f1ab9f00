import { describe, expect, test } from "vitest";
import { Shell } from "../../../packages/shell/index.js";
import { run, scripts } from "../../support/run.js";
import { hostPrints, likeTheRealThing } from "./real.js";

const QUEENS = `
local function place(n, row, taken)
  if row > n then return coroutine.yield() end
  for column = 1, n do
    local keys = { "c" .. column, "d" .. row + column, "e" .. row - column }
    if not (taken[keys[1]] or taken[keys[2]] or taken[keys[3]]) then
      for _, key in ipairs(keys) do taken[key] = true end
      place(n, row + 1, taken)
      for _, key in ipairs(keys) do taken[key] = nil end
    end
  end
end
local count, search = -1, coroutine.create(place)
while coroutine.status(search) ~= "dead" do coroutine.resume(search, tonumber(arg[1]), 1, {}); count = count + 1 end
print(("%d solutions"):format(count))`;

describe("lua", () => {
  scripts([
    ["runs a program of some size", "lua queens.lua 8", "92 solutions\n", { files: { "queens.lua": QUEENS } }],
    ["runs a shebang", `printf '#!/usr/bin/env lua\\nprint(...)' > s; chmod +x s; ./s a -b`, "a\t-b\n"],
    ["gives the exit status", "lua -e 'io.write(1) os.exit(3)'", { stdout: "1", exitCode: 3 }],
    ["names its version", "lua -v | cut -c1-7", "Lua 5.4\n"],
    ["streams", `yes | lua -e 'for line in io.lines() do print(line) end' | head -2`, "y\ny\n"],
    ["writes the volume", `lua -e 'io.open("f", "w"):write("\\255a")'; od -An -tx1 f`, " ff 61\n"],
    ["fails without a shell", `lua -e 'print(os.execute("true"))'`, "nil\texit\t127\n", { disable: ["sh"] }],
    [
      "is under the policy",
      `lua -e 'print((select(2, io.open("f", "w")))) os.execute("rm f")'`,
      { stdout: "f: Read-only file system\n", stderr: expect.stringContaining("refused by policy") },
      { policy: { readOnly: true, deny: ["rm"] } },
    ],
    ["runs commands in the shell", `lua -e 'print(io.popen("hostname"):read())'`, "memsh\n"],
    ["sees only the shell's environment", `env -i lua -e 'print(os.getenv("PATH"))'`, "nil\n"],
    ["sees only the volume", `lua -e 'print((io.open(${JSON.stringify(import.meta.filename)})))'`, "nil\n"],
    ["reads a file as Windows saves it", "lua a.lua", "1\n", { files: { "a.lua": "\ufeffx = 1\r\nprint(x)\r\n" } }],
    [
      "cannot run a disabled command",
      `lua -e 'print(os.execute("rm x 2>&-"))'`,
      "nil\texit\t127\n",
      { disable: ["rm"] },
    ],
  ]);

  likeTheRealThing(
    {
      errors: `exec 2>&1; lua -e 'print(1)' -e 'error("x")'; echo $?; lua -e 'error({})'; echo 'x =' | lua; lua none.lua
        lua -W -e 'warn("a")'; lua -e 'local function f() return 1 + f() end print(pcall(f))'
        lua -e 'local function g() return ("a"):gsub("a", g) end print(pcall(g))'`,
      arguments: `echo 'print(arg[0], arg[-1], #arg, ...)' > a.lua; lua a.lua x -y; lua - b < a.lua
        echo 'return { a = 1 }' > m.lua; lua -l m -l q=m -e 'print(m.a, q.a)'; LUA_INIT='x = 5' lua -e 'print(x)'`,
      files: `lua -e 'local f = io.open("t", "w+") f:write("hello\\nworld\\n") f:seek("set", 2) print(f:read("l"), f:seek())
        f:write("W") f:close() print(io.open("t"):read("a"), (select(2, io.open("none"))))
        print(os.rename("t", "u"), os.remove("u"), (os.remove("u")), io.tmpfile():write("x"):seek("end"))
        io.open("b", "wb"):write(string.dump(load("print(5)"))):close() dofile("b")'`,
      commands: `lua -e 'print(os.execute("echo hi; exit 3")) local p = io.popen("seq 3") print(p:read("a"), p:close())
        p = io.popen("tr a-z A-Z; exit 2", "w") p:write("abc\\n") print(p:close()) print(io.popen("yes"):read("l"))'`,
      times: `TZ=EST5EDT,M3.2.0,M11.1.0 lua -e 'print(os.date("%F %T %Z %c", 1e9), os.date("!%H %Z", 0))
        print(os.time({ year = 2020, month = 14, day = 1 }), os.date("*t", 1e9).isdst)'`,
    },
    hostPrints("lua -v", /^Lua 5\.4/),
  );

  test("the deadline stops an endless program", async () => {
    const sh = new Shell();
    await sh.run("lua -v");
    const result = await sh.run("lua -e 'print(1) while true do pcall(load([[while true do end]])) end'", {
      timeoutMs: 500,
    });
    expect(result).toMatchObject({ stdout: "1\n", limit: "timeoutMs" });
    expect((await sh.run("lua -e 'print(2)'")).stdout).toBe("2\n");
  });

  test("the memory limit stops a hoard, even under pcall", async () => {
    const code = 'local t = {} while true do pcall(function() t[#t + 1] = ("x"):rep(1e6) end) end';
    expect((await run(`lua -e '${code}'`, { limits: { memoryBytes: 2 ** 25 } })).limit).toBe("memoryBytes");
  });
});
