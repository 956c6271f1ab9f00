// bats-core works out where a test failed from DEBUG, ERR and EXIT traps, so it checks their order and line numbers.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { run } from "../support/run.js";

const mounts = { "/opt/bats": dirname(createRequire(import.meta.url).resolve("bats/package.json")) };

const suite = `check() { [ "$1" = b ]; }
@test "helper" {
  echo shown
  check a
}
@test "exit" {
  exit 4
}
@test "unbound" {
  set -u
  echo $none
}
`;

test("bats-core reports failures as it does under bash", async () => {
  const { output, exitCode } = await run("/opt/bats/bin/bats t.bats", { mounts, files: { "t.bats": suite } });
  expect(output).toBe(`1..3
not ok 1 helper
# (from function \`check' in file t.bats, line 1,
#  in test file t.bats, line 4)
#   \`check a' failed
# shown
not ok 2 exit
# (in test file t.bats, line 7)
#   \`exit 4' failed with status 4
not ok 3 unbound
# (in test file t.bats, line 11)
#   \`echo $none' failed
# /home/user/t.bats: line 11: none: unbound variable
`);
  expect(exitCode).toBe(1);
});
