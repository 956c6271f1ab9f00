// The expected results in the first table are those of npm 11.
import { expect } from "vitest";
import { scripts } from "../support/run.js";

const project = {
  "package.json":
    '{"name": "p", "version": "1.0.0", "config": {"port": 80}, "workspaces": ["w/*"], "scripts": {"pretest": "echo pre", "test": "printf [%s]", "bad": "exit 3", "postbad": "echo no", "env": "echo $npm_package_config_port $npm_config_mode $PWD", "tool": "tool a"}}',
  "w/x/package.json": '{"name":"x","version":"2.0.0","scripts":{"where":"pwd"}}',
  "node_modules/.bin/tool": '#!/bin/sh\necho tool "$@"\n',
};

scripts([
  [
    "arguments reach only the script itself",
    "npm test -- 'a b' '$x'",
    "\n> p@1.0.0 pretest\n> echo pre\n\npre\n\n> p@1.0.0 test\n> printf [%s] a b $x\n\n[a b][$x]",
    { files: project },
  ],
  [
    ".npmrc",
    `printf '; a note\\r\\nignore-scripts = true\\r\\nscript-shell="echo"' > .npmrc; npm -s test; npm -s test --script-shell sh`,
    "-c printf [%s]\n[]",
    { files: project },
  ],
  ["a failure stops the rest", "npm run -s bad", { stdout: "", stderr: "", exitCode: 3 }, { files: project }],
  ["the environment", "mkdir d; cd d; npm run -s env --mode=ci 2>/dev/null", "80 ci /home/user\n", { files: project }],
  [
    "the list",
    "npm run",
    "Lifecycle scripts included in p@1.0.0:\n  pretest\n    echo pre\n  test\n    printf [%s]\navailable via `npm run`:\n  bad\n    exit 3\n  postbad\n    echo no\n  env\n    echo $npm_package_config_port $npm_config_mode $PWD\n  tool\n    tool a\n",
    { files: project },
  ],
  [
    "a script that may be missing",
    "npm run nope --if-present; npm run -s nope",
    { stdout: "", stderr: "", exitCode: 1 },
    { files: project },
  ],
  [
    "workspaces",
    "npm run where --workspaces; npm run -s where -w x",
    "\n> x@2.0.0 where\n> pwd\n\n/home/user/w/x\n/home/user/w/x\n",
    { files: project },
  ],
  [
    "programs of node_modules",
    "chmod +x node_modules/.bin/tool; npm run -s tool; npx tool --b",
    "tool a\ntool --b\n",
    { files: project },
  ],
  ["fields", "npm pkg get version", '"1.0.0"\n', { files: project }],
]);

scripts([
  [
    "installing is refused with advice",
    "npm install -D x",
    { stderr: expect.stringContaining("outside memsh"), exitCode: 1 },
    { own: "npm would install it" },
  ],
  [
    "npx runs no other version than the one that is asked for",
    "npx t@1.2; npx t@1.2.3; npx t@1.20 2>/dev/null || echo refused; npx t@latest 2>&1",
    "t\nt\nrefused\nnpx: cannot tell whether t@1.2.3, which is installed, is latest\nt\n",
    {
      own: "npx would install it",
      files: {
        "node_modules/t/package.json": '{"name":"t","version":"1.2.3","bin":"t.js"}',
        "node_modules/t/t.js": 'console.log("t")',
      },
    },
  ],
  [
    "npx installs nothing",
    "npx -y cowsay",
    { stderr: expect.stringContaining("cowsay is not in node_modules"), exitCode: 1 },
    { own: "npx would install it" },
  ],
  [
    "a broken manifest",
    "echo { > package.json; npm test",
    { stderr: expect.stringContaining("not valid JSON"), exitCode: 1 },
    { own: "the wording is memsh's" },
  ],
  [
    "a manifest with a BOM",
    "npm -s test",
    "a\n",
    { files: { "package.json": '\ufeff{"scripts":{"test":"echo a"}}\r\n' } },
  ],
]);
