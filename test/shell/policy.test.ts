import { describe, expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";

const ROUTES = [
  "rm f",
  "r=r; ${r}m f",
  "eval 'rm f'",
  "/bin/rm f",
  "command rm f",
  "(exec rm f)",
  "env rm f",
  "echo f | xargs rm",
  "find f -exec rm {} ';'",
  "awk 'BEGIN { system(\"rm f\") }'",
  "echo 'rm f' | sed e",
  "sh -c 'rm f'",
  "ln -s /usr/bin/rm l; ./l f",
  "cp /bin/rm c; ./c f",
  "hash -p /bin/rm ls; ls f",
  "printf '#!/bin/rm f\\n' >s; chmod +x s; ./s",
  "timeout 5 nice rm f",
];

describe.each([
  ["deny", (names) => ({ deny: names })],
  ["beforeCommand", (names) => ({ beforeCommand: async ([name]) => !names.includes(name) })],
])("%s", (_, refusing) => {
  test.each(ROUTES)("stops %s", async (script) => {
    const sh = new Shell({ files: { f: "" }, policy: refusing(["rm"]) });
    expect((await sh.run(script)).stderr).toContain("rm: refused by policy");
    expect(sh.fs.existsSync("/home/user/f")).toBe(true);
  });

  test("gives 126, for builtins too", async () => {
    expect((await new Shell({ policy: refusing(["rm", "kill"]) }).run("rm f; echo $?; kill 1; echo $?")).stdout).toBe(
      "126\n126\n",
    );
  });
});

test("allow admits only its names, control flow and functions", async () => {
  const sh = new Shell({ policy: { allow: ["echo"] } });
  expect((await sh.run("f() { local v; return 3; }; f; echo $?; ls; echo $?; cd /; echo $?")).stdout).toBe(
    "3\n126\n126\n",
  );
  expect(sh.commands).toEqual(["echo"]);
});

test("beforeCommand sees expanded arguments once, and its reason is shown", async () => {
  const seen = [];
  const beforeCommand = (argv) => {
    seen.push(argv);
    if (argv[0] === "cat") throw new Error("broken");
    return argv[0] !== "ls" || "not today";
  };
  const { stderr } = await new Shell({ policy: { beforeCommand } }).run("/bin/test ~; ls; cat");
  expect(seen).toEqual([["test", "/home/user"], ["ls"], ["cat"]]);
  expect(stderr).toBe("ls: refused by policy: not today\ncat: refused by policy: beforeCommand threw: broken\n");
});

test.each([
  "echo x >f",
  ">g",
  "touch f",
  "rm f",
  "mv f g",
  "chmod 0 f",
  "mkdir d",
  "ln -s f l",
  "sed -i d f",
  "{ :; } >>f",
  "cat <f >/dev/stdin",
])("readOnly refuses %s", async (script) => {
  const sh = new Shell({ files: { f: "a\n" }, policy: { readOnly: true } });
  expect(await sh.run(script)).toMatchObject({
    exitCode: 126,
    stderr: expect.stringContaining("read-only"),
    changes: [],
  });
  expect((await sh.run("cat f 2>/dev/null")).output).toBe("a\n");
});

describe("root", () => {
  const confined = () =>
    new Shell({ files: { "/work/in": "in\n", "/secret": "s\n", "/workshop/x": "" }, policy: { root: "/work" } });

  test("is where the shell starts, and ordinary work goes on", async () => {
    const script =
      "pwd; mkdir -p /work/a/b; cd a/../a/b; cat ../../in ~/in; /bin/echo ok 2>/dev/null; realpath ..; cat <(echo p)";
    expect((await confined().run(script)).output).toBe("/work\nin\nin\nok\n/work/a\np\n");
  });

  test.each([
    "cd ..",
    "cd /usr/bin",
    "ls /",
    "cat /secret",
    "cat ../secret",
    "cat /missing",
    "cat /dev/../secret",
    "ln -s /secret l; cat l",
    "ln /secret l",
    "echo >/new",
    "mv in /",
    "ls /workshop",
    "chmod 0 /",
    "mv /work /w",
    "mkdir /usr/x",
  ])("refuses %s", async (script) => {
    expect(await confined().run(script)).toMatchObject({
      stdout: "",
      exitCode: 126,
      stderr: expect.stringContaining("outside /work"),
    });
  });

  test("hides the rest from patterns and tests", async () => {
    expect((await confined().run("echo /* ../s*; [ -e /secret ] || echo hidden")).stdout).toBe("/* ../s*\nhidden\n");
  });
});
