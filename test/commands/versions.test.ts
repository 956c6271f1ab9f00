import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { run, scripts } from "../support/run.js";

scripts([
  [
    "the line is the real one, with memsh after the version",
    "for c in sed grep egrep find xargs diff cmp patch tar gzip gunzip xz ls sort stat rg bc file; do $c --version | head -1; done",
    "sed (GNU sed) 4.9+memsh\ngrep (GNU grep) 3.8+memsh\ngrep (GNU grep) 3.8+memsh\nfind (GNU findutils) 4.9.0+memsh\nxargs (GNU findutils) 4.9.0+memsh\ndiff (GNU diffutils) 3.8+memsh\ncmp (GNU diffutils) 3.8+memsh\nGNU patch 2.7.6+memsh\ntar (GNU tar) 1.34+memsh\ngzip 1.12+memsh\ngunzip (gzip) 1.12+memsh\nxz (XZ Utils) 5.4.1+memsh\nls (GNU coreutils) 9.1+memsh\nsort (GNU coreutils) 9.1+memsh\nstat (GNU coreutils) 9.1+memsh\nripgrep 13.0.0+memsh\nbc 1.07.1+memsh\nfile-5.44+memsh\n",
    { own: "it names memsh" },
  ],
  [
    "short requests",
    "for c in 'grep -V' 'diff -v' 'gzip -V' 'find -version' 'patch -v' 'bc -v' 'env [ --version'; do $c | head -1; done",
    "grep (GNU grep) 3.8+memsh\ndiff (GNU diffutils) 3.8+memsh\ngzip 1.12+memsh\nfind (GNU findutils) 4.9.0+memsh\nGNU patch 2.7.6+memsh\nbc 1.07.1+memsh\n[ (GNU coreutils) 9.1+memsh\n",
    { own: "they name memsh" },
  ],
  [
    "the version can be picked out and compared",
    "v=$(sed --version | awk '{ print $4 }'); IFS=. read -r a b <<<$v; echo $a $((b)); grep --version | grep -oE '[0-9]+[.][0-9]+'",
    "4 9\n3.8\n",
  ],
  [
    "awk",
    "for o in --version -V '-W version'; do awk $o | head -1 | cut -d, -f1; done",
    "GNU Awk 5.2.1\nGNU Awk 5.2.1\nGNU Awk 5.2.1\n",
  ],
  ["bash", "bash --version | head -1 | cut -d' ' -f1-4", "GNU bash, version 5.2.15(1)-release\n"],
  [
    "git",
    "git --version | cut -d' ' -f3 | cut -d. -f1-3; v=$(git version); IFS=. read -r a b _ <<<\"${v##* }\"; echo $a $b",
    "2.39.5\n2 39\n",
  ],
  ["jq", 'v=$(jq --version); echo "${v%%.*}"', "jq-1\n"],
  [
    "curl and wget",
    "curl -V | head -1 | cut -d' ' -f1,2; wget -V | head -1 | cut -d' ' -f1-3",
    "curl 7.88.1\nGNU Wget 1.21.3\n",
  ],
  [
    "util-linux",
    "getopt -V | grep -o 'util-linux.*'; flock --version | awk '{ print $NF }'",
    "util-linux 2.38.1\n2.38.1\n",
  ],
  [
    "a letter that means something else",
    "echo a | grep -v b; printf '10\\n9\\n' | sort -V; echo a | cat -v",
    "a\n9\n10\na\n",
  ],
  ["help", "for c in ls sed tar; do $c --help | grep -q GNU; echo $?; done", "0\n0\n0\n"],
]);

test("every command's version names memsh", async () => {
  // These print the bare version of a language or an engine, which scripts take whole. `test` has no options.
  const bare = ["goja", "js", "lua", "node", "sqlite3", "test", "yq"];
  for (const name of new Shell().commands.filter((command) => !bare.includes(command))) {
    const { stdout, exitCode } = await run('env "$NAME" --version | head -1', { env: { NAME: name } });
    expect({ name, stdout, exitCode }).toEqual({ name, stdout: expect.stringContaining("memsh"), exitCode: 0 });
  }
});
