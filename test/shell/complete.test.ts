import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";

test.each([
  ["sha25", ["sha256sum"]],
  ["ls | my_", ["my_function"]],
  ["V=1 xargs sha25", ["sha256sum"]],
  ["head --by", ["--bytes"]],
  ["sort --sort=mo", ["--sort=month"]],
  ["echo a$MY_ ", ["a\\ b", "dir/"]],
  ["echo ${MY_", ["${MY_VALUE}"]],
  ["cat 'a ", ["a\\ b"]],
  ["cd ", ["dir/"]],
  ["echo >~/dir/", ["~/dir/x"]],
  ["git cherry-", ["cherry-pick"]],
  ["git -C dir commit --ame", ["--amend"]],
  ["git add d", ["dir/"]],
  ["git -C d", ["dir/"]],
  ["sqlite3 -js", ["-json"]],
  ["find . -maxd", ["-maxdepth"]],
  ["cat .h", [".hidden"]],
])("completes %j", async (line, expected) => {
  const sh = new Shell({ files: { "a b": "", "dir/x": "", ".hidden": "" }, env: { MY_VALUE: "" } });
  await sh.run("my_function() { :; }");
  expect((await sh.complete(line)).completions).toEqual(expected);
});

test("stops at the cursor", async () => {
  expect(await new Shell().complete("ls /tm | wc", 6)).toEqual({ prefix: "ls ", token: "/tm", completions: ["/tmp/"] });
});
