import fc from "fast-check";
import { asRealGit } from "./support.js";

const line = fc.array(fc.constantFrom("a", "b", "ab", "B", " ", "é"), { maxLength: 4 }).map((words) => words.join(""));
const file = fc.tuple(fc.array(line, { maxLength: 7 }), fc.boolean());
const term = fc.tuple(fc.constantFrom("", "", "--not "), fc.constantFrom("a", "^b", "b$", "a.*b", "ab", "' '"));
const query = fc
  .array(fc.tuple(fc.constantFrom("", "--and "), term), { minLength: 1, maxLength: 3 })
  .map((terms) => terms.map(([join, [not, pattern]], at) => `${at > 0 ? join : ""}${not}-e ${pattern}`).join(" "));
const options = fc.tuple(
  fc.constantFrom("", "-n", "-c", "-l", "-L", "-q", "-n -C1", "-n -m2", "-c -m1"),
  fc.constantFrom("", "", "-v", "-i", "-P", "--cached"),
);

const files = fc
  .sample(file, { seed: 1, numRuns: 12 })
  .map(([lines, ends], at) => `printf '${lines.join("\\n")}${ends ? "\\n" : ""}' > f${at}`);
const searches = fc
  .sample(fc.tuple(options, query), { seed: 2, numRuns: 120 })
  .map(([flags, terms]) => `git grep ${flags.join(" ")} ${terms}; echo "${flags.join(" ")} ${terms}: $?"`);

asRealGit({
  "random queries select the lines that git selects": [...files, "git add .", ...searches].join("\n"),
  "--all-match wants each alternative somewhere in the file": `printf 'a\\nb\\n' > both; echo a > one; git add .
    git grep --all-match -n -e a -e b; git grep --all-match -c -e a`,
  "line numbers hold across the blocks of a large file":
    "seq 100000 > f; git add .; git grep -n '^[19]9999$'; git grep -vc 7",
});
