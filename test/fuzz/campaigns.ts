import fc from "fast-check";
import { SUBCOMMAND_NAMES } from "../../packages/commands/git/subcommands/index.js";
import type { Shell } from "../../packages/shell/index.js";
import { rule } from "./grammar.js";
import { REPOSITORY } from "./mangled.js";
import { oddCalls } from "./options.js";
import { awkPrograms, regexes, sedPrograms } from "./programs.js";
import { control, words } from "./shell.js";

export { badInput } from "./mangled.js";

/** Scripts whose output and status should be those of the real tools. */
export const wellFormed = { words, control, regexes, sedPrograms, awkPrograms };

/** What the engine says when our own code goes wrong. */
export const INTERNAL_ERROR =
  /TypeError|RangeError|Cannot (read|set|convert|mix|destructure|access)|is not (a function|iterable|defined)|cannot be converted to|Invalid (code point|count value|time value|regular expression: \/|array|string length|typed)|outside (the bounds|of buffer)|is out of (range\. It|bounds)|" argument must be|Maximum (call|BigInt)|\[object |\bNaN\b|internal error/;

/** These wait, run other languages or use the network. */
const LEFT_OUT =
  /^(sleep|watch|timeout|flock|tail|less|more|curl|wget|nc|ssh|js|node|goja|lua|wasm|sqlite3|jq|yq|bash|sh|dash)$/;

/** Calls that already have good input, so that their options come into play. */
const FILE_COMMANDS = rule`diff ¦ diff -y ¦ diff -r d ¦ diff3 f ¦ cmp ¦ patch -i p ¦ tar -cf b ¦ tar -xf t ¦ tar -rf t ¦ tar -tvf t ¦ zip z ¦ unzip z`;
const PATCHES_AND_ARCHIVES = "sed 2d g | diff -u g - >p; echo x >>g; ln -s . d/loop; tar cf t d f; zip -qy z f d/*";

/** Odd calls of every command of `shell`, and of git's subcommands. */
export async function oddOptions(shell: Shell): Promise<Record<string, fc.Arbitrary<string>>> {
  const help = async (command: string): Promise<string> =>
    (await shell.run(`env ${command.replace(/^(?!git)(\S+).*/, "$1")} --help`)).stdout;
  const subcommands = SUBCOMMAND_NAMES.map((name) => `git ${name}`);
  const callsOf = async (commands: string[], setup?: string): Promise<fc.Arbitrary<string>> => {
    const calls = await Promise.all(commands.map(async (command) => oddCalls(command, await help(command), setup)));
    return fc.noBias(fc.oneof(...calls));
  };
  return {
    options: await callsOf(shell.commands.filter((name) => !LEFT_OUT.test(name))),
    gitOptions: await callsOf(subcommands, REPOSITORY),
    fileOptions: await callsOf(FILE_COMMANDS, PATCHES_AND_ARCHIVES),
  };
}
