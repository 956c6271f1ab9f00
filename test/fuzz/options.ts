import fc from "fast-check";
import { quoted, rule } from "./grammar.js";

const VALUES = rule`∅ ¦ 0 ¦ 1 ¦ 3 ¦ -1 ¦ 1.5 ¦ 4294967296 ¦ 99999999999999999999 ¦ 9E ¦ f ¦ g ¦ d ¦ d/ ¦ - ¦ , ¦ é ¦ % ¦ \ ¦ ( ¦ constructor ¦ HEAD`;
const SETUP = "mkdir d; printf 'b 1\\ta\\n\\na,2 é\\n' >f; seq 9 | tee g >d/h; exec <g";

/** Calls of `command` with options that its `help` lists, and odd values for them. */
export function oddCalls(command: string, help: string, setup = ":"): fc.Arbitrary<string> {
  const value = fc.noBias(fc.constantFrom(...VALUES)).map(quoted);
  const options = [...help.matchAll(/^ +(?:-\w, )*(--?[\w-]+)(\[?=| [A-Z]|)/gm)].map(([, name, joint]) =>
    joint === "" ? fc.constant(name) : value.map((text) => name + (joint.endsWith("=") ? "=" : " ") + text),
  );
  const operands = fc.oneof(fc.constantFrom("", "f", "f g", "d", "f d"), value);
  return fc
    .tuple(fc.array(fc.noBias(fc.oneof(value, ...options)), { minLength: 1, maxLength: 3 }), operands)
    .map(([words, rest]) => `${SETUP}; ${setup}; ${command} ${words.join(" ")} ${rest} | head -c 99999`);
}
