import fc from "fast-check";
import { expect, test } from "vitest";
import { run, scripts } from "../support/run.js";

scripts([
  [
    "in the C locale each byte is a character",
    "export LC_ALL=C; printf 'a\\xffé\\n' | sed 's/[\\x80-\\xff]//g'; echo é | sed 's/./x/g'; echo aé | sed 's/é/ü/; s/ü/&./'",
    "a\nxx\naü.\n",
  ],
  [
    "substitution flags",
    "seq 3 | sed -n 's/2/x/p'; echo aaaa | sed 's/a/X/2; s/a/Y/2g'; echo Ab | sed 's/a/x/I'",
    "x\naXYY\nxb\n",
  ],
  [
    "an empty match never touches the one before",
    "echo baaac | sed 's/a*/x/g'; echo abc | sed 's/b*/x/2'",
    "xbxcx\naxc\n",
  ],
  [
    "the longest alternative wins",
    "echo abcd | sed -E 's/a|ab|abc/X/'; echo abcd | sed -E 's/(a|ab)(c|bcd)?/[&]/'; echo xyz | sed -E 's/x?(xy)?/-/'",
    "Xd\n[abcd]\n-z\n",
  ],
  [
    "groups and ampersands",
    "echo 'a=b=c' | sed 's/\\(.*\\)=\\(.*\\)/\\2 $1 \\& & \\1\\0/'; echo b | sed -E 's/(a)|b/[\\1]/'",
    "c $1 & a=b=c a=ba=b=c\n[]\n",
  ],
  [
    "case conversion",
    "echo 'one two straße' | sed -E 's/(\\w+) (\\w+) (.*)/\\u\\1 \\U\\2\\E \\U\\l\\3/'; echo AB | sed 's/.*/\\L\\u&/'",
    "One TWO sTRAßE\nAb\n",
  ],
  [
    "delimiters",
    "echo 'a/b|c' | sed 's,/,\\,,; s|\\||!|; s/[/]/x/'; echo a/b | sed -n '\\,a/b,p'; echo 'a&b' | sed 's&a&\\&&'",
    "a,b!c\na/b\n&&b\n",
  ],
  [
    "coded characters",
    "printf '\\xef\\xbb\\xbfa\\tb\\r\\n' | sed 's/^\\xEF\\xBB\\xBF//; s/[\\t]/\\x41\\d066\\o103/; s/\\r$/\\x26/'; echo 'a^.c' | sed 's/\\x5e/b/; s/\\x2e/X/'; echo 'a[b' | sed 's/\\x5b/X/'",
    { stdout: "aABCb&\nXa^.c\n", stderr: "sed: -e expression #1, char 9: Invalid regular expression\n", exitCode: 1 },
  ],
  [
    "bytes that are not UTF-8 survive",
    "printf 'a\\xe9b\\n' | sed 's/[ab]/x/g; s/./y/g' | sed -n l; printf 'a\\xe9b\\n' | sed 's/\\xe9/é/'",
    "y\\351y$\naéb\n",
  ],
  ["multiline mode", "printf 'a\\nb\\n' | sed 'N; s/^/>/Mg; s/$/</Mg; s/\\`/[/M; s/a.*/X/M'", "[>X\n>b<\n"],
  ["the empty pattern is the last one used", "printf 'ab\\ncb\\n' | sed '/a/s//x/; /c/!d; s//y/'", "yb\n"],
  [
    "ranges",
    "seq 9 | sed -n '2,4p; 7,1p; /8/,$p' | tr -d '\\n'; seq 9 | sed -n '/2/,+1p; 5,~4p; 4,~2p; 0~3p' | tr -d '\\n'",
    "234789233455666789",
  ],
  [
    "a range's end is sought after its start",
    "seq 4 | sed -n '1,/[12]/p'; seq 4 | sed -n '0,/[12]/p'; seq 6 | sed -n '/[15]/,3p'",
    "1\n2\n1\n1\n2\n3\n5\n",
  ],
  ["a range whose start was consumed", "seq 6 | sed -n 'n; 3,4p; 1,1p'; seq 9 | sed -n '2,3~3p'", "4\n2\n3\n"],
  ["negation and blocks", "seq 5 | sed -n '2,4!p; 2,4 { /3/! { s/$/x/p } }'", "1\n2x\n4x\n5\n"],
  [
    "text commands",
    "seq 3 | sed -e '1i\\' -e '  top' -e '2a after\\tit' -e '$c\\' -e 'one\\' -e two; seq 2 | sed '1a\\  kept'",
    "  top\n1\n2\nafter\tit\none\ntwo\n1\n  kept\n2\n",
  ],
  [
    "c replaces a whole range",
    "seq 5 | sed '2,4c gone'; seq 3 | sed '2!c x'; seq 3 | sed '1,2{c y'$'\\n''}'",
    "1\ngone\n5\nx\n2\nx\ny\ny\n3\n",
  ],
  [
    "the hold space",
    "seq 3 | sed -n '1!G; h; $p'; seq 3 | sed 'H; $!d; x; s/\\n/,/g'; seq 2 | sed 'x; G; z'",
    "3\n2\n1\n,1,2,3\n\n\n",
  ],
  [
    "n and N at the end",
    "seq 3 | sed 'N; s/\\n/+/'; seq 3 | sed 'n; d'; seq 3 | sed --posix N",
    "1+2\n3\n1\n3\n1\n2\n",
  ],
  [
    "D restarts without reading",
    "printf 'a\\na\\nb\\n' | sed '$!N; /^\\(.*\\)\\n\\1$/!P; D'; seq 3 | sed -e '$!N; a x' -e 'P; D'",
    "a\nb\n1\nx\n2\n3\nx\nx\n",
  ],
  [
    "branches",
    "echo 1234567 | sed -E ':a; s/([0-9])([0-9]{3})\\b/\\1,\\2/; ta'; seq 2 | sed 's/1/x/; T; s/$/!/'; seq 3 | sed ':a;N;$!ba;s/\\n/ /g'",
    "1,234,567\nx!\n2\n1 2 3\n",
  ],
  [
    "a missing last newline stays missing",
    "printf 'a\\nb' | sed p; printf a > f; sed '' f f; printf a | sed 'a x'; printf a | sed G; printf a | sed 'h;g'; printf a | sed 'H;x'",
    "a\na\nb\nba\naa\nx\na\n\na\na",
  ],
  [
    "quitting",
    "seq 5 | sed '2{a x'$'\\n''q7}'; echo $?; seq 5 | sed '2{a x'$'\\n''Q}'; seq 3 > f; { sed 1q; cat; } < f; yes | sed 2q",
    "1\n2\nx\n7\n1\n1\n2\n3\ny\ny\n",
  ],
  ["-u reads no further than it must", "seq 3 | { sed -u 1q; echo -; cat; }", "1\n-\n2\n3\n"],
  [
    "y, l, = and F",
    "echo 'aé\\b' | sed 'y/aé\\\\/1\\n3/'; printf 'a\\tb\\\\é0123456789\\n' | sed -n 'l; l 8; l 1; =; F'",
    "1\n3b\na\\tb\\\\\\303\\2510123456789$\na\\tb\\\\\\\n\\303\\\n\\251012\\\n3456789$\n\\\na\\\n\\t\\\nb\\\n\\\\\\\n\\303\\\n\\251\\\n0\\\n1\\\n2\\\n3\\\n4\\\n5\\\n6\\\n7\\\n8\\\n9$\n1\n-\n",
  ],
  [
    "reading files",
    "seq 2 > f; printf 'x\\ny' > g; sed '1r g' f; sed 'R g' f f; sed '0r g' f; sed 'r none' f; echo in | sed '1r /dev/stdin' f",
    "1\nx\ny2\n1\nx\n2\ny1\n2\nx\ny1\n2\n1\n2\n1\nin\n2\n",
  ],
  [
    "writing files",
    "seq 3 | sed -n -e '/[13]/w odd' -e 's/2/x/w two' -e '9w none'; cat odd two none; seq 2 | sed -n 'N; W /dev/stdout'",
    "1\n3\nx\n1\n",
  ],
  [
    "running commands",
    "echo 'echo hi' | sed e; echo x | sed 'e echo first'; echo a | sed -n 's/.*/echo &&/ep'; echo a | sed -n 's/.*/echo &/pe'",
    "hi\nfirst\nx\naa\necho a\n",
  ],
  [
    "separate files",
    "seq 2 > a; seq 3 4 > b; : > c; sed -n '$p' a b c; sed -s -n '$p; 1F' a b; sed -s 'x' a b; sed -s 'N;N;s/^/>/' a b",
    "4\na\n2\nb\n4\n\n1\n\n3\n1\n2\n3\n4\n",
  ],
  ["NUL lines", "printf 'a\\nb\\0c\\0' | sed -z 's/^./X/; s/\\n/,/' | tr '\\0' '|'", "X,b|X|"],
  [
    "in place",
    "seq 3 > f; chmod 640 f; sed -i.bak '2d; $a end' f; cat f f.bak; stat -c %a f; mkdir old; sed -i'old/*' 1q f; cat f old/f",
    "1\n3\nend\n1\n2\n3\n640\n1\n1\n3\nend\n",
  ],
  [
    "in place replaces links unless told to follow",
    "echo a > f; ln f hard; ln -s f soft; sed -i s/a/b/ hard soft; cat f hard; test -L soft || echo file; ln -s f link; sed -i --follow-symlinks s/a/c/ link; cat f",
    "a\nb\nfile\nc\n",
  ],
  [
    "in place keeps a read-only file read-only",
    "echo a > f; chmod 444 f; sed -i 's/a/b/w /dev/stdout' f; stat -c %a f; ls",
    "b\n444\nf\n",
  ],
  [
    "script files",
    "printf '#n\\n# note\\n2p # two\\n' > s.sed; seq 3 | sed -f s.sed -e 3p; seq 2 > f; echo 1d | sed -f - f",
    "2\n3\n2\n",
  ],
  ["a long line", "printf '%0100000d\\n' 0 | sed 's/0/ab/g; s/b/c/99999' | tail -c 6", "bacab\n"],
  [
    "carries on after a missing file",
    "seq 1 > f; sed p none f",
    { stdout: "1\n1\n", stderr: "sed: can't read none: No such file or directory\n", exitCode: 2 },
  ],
  [
    "faults in a script",
    "for s in k s/a/b 's/a/\\1/' '{p' 'p}' 1,p 0p y/a/bc/ a bx 'pp' 's/\\(/x/' s/a/b/gg 's/[/x/' //p; do echo | sed -e p -e \"$s\" 2>&1 >/dev/null | sed 's/#1, char 0/#2, char 0/'; done",
    "sed: -e expression #2, char 1: unknown command: `k'\nsed: -e expression #2, char 5: unterminated `s' command\nsed: -e expression #2, char 7: invalid reference \\1 on `s' command's RHS\nsed: -e expression #2, char 0: unmatched `{'\nsed: -e expression #2, char 2: unexpected `}'\nsed: -e expression #2, char 3: unexpected `,'\nsed: -e expression #2, char 2: invalid usage of line address 0\nsed: -e expression #2, char 7: strings for `y' command are different lengths\nsed: -e expression #2, char 1: expected \\ after `a', `c' or `i'\nsed: can't find label for jump to `x'\nsed: -e expression #2, char 2: extra characters after command\nsed: -e expression #2, char 7: Unmatched ( or \\(\nsed: -e expression #2, char 8: multiple `g' options to `s' command\nsed: -e expression #2, char 6: unterminated `s' command\nsed: -e expression #2, char 0: no previous regular expression\n",
  ],
  [
    "the sandbox",
    "echo | sed --sandbox 'w f'",
    { stdout: "", stderr: "sed: -e expression #1, char 1: e/r/w commands disabled in sandbox mode\n", exitCode: 1 },
  ],
  [
    "an endless script meets the deadline",
    "echo | sed ':a; ba'",
    { limit: "timeoutMs" },
    { limits: { timeoutMs: 50 } },
  ],
  ["a growing hold space meets the memory limit", "echo x | sed ':a; H; G; ba'", { limit: "memoryBytes" }],
  [
    "an edit that does not fit leaves the file whole",
    "seq 200 > f; sed -i 'p;p' f 2>/dev/null; echo $?; wc -l < f; ls",
    "4\n200\nf\n",
    { limits: { fileSystemBytes: 1500 } },
  ],
  ["an empty match never divides a character", "echo é😀 | sed 's/x*/-/g'", "-é-😀-\n", { own: "GNU sed divides it" }],
]);

test("skipping lines, sweeping them and leaving them undecoded change nothing", async () => {
  const address = fc.constantFrom(
    ...["", "", "3", "$", "/ab/", "/é/", "/b$/", "2,5", "/ab/,/c/", "9,+2", "700,/a/", "5,3", "/c/,$", "/ab/!"],
  );
  const command = fc.constantFrom(
    ...["p", "d", "=", "s/ab/X/", "s/b/[&]/g", "s/é/e/", "s/a/ü/2", "y/abc/cab/", "y/aé/éa/", "{p;n;p}", "{N;P;D}"],
    ...["h", "G", "x", "a new", "c néw", "{q}", "{s/c//;t\n=\n}", "s/[a-c][a-c]*/-/p"],
  );
  const script = fc.array(fc.tuple(address, command), { minLength: 1, maxLength: 3 });
  const line = fc.string({ unit: fc.constantFrom(..."aabcxxxyyé🙂"), maxLength: 7 });
  const sample = fc.array(line, { minLength: 12, maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(script, sample, fc.constantFrom("", "-n", "-s", "-u"), async (parts, lines, option) => {
      const text = parts.map((part) => part.join("")).join("\n");
      const bytes = Buffer.from(`${lines.join("\n")}\n\0`.repeat(60));
      // No shortcut applies to a script that tests every line for any character.
      const files = { quick: text, plain: `/./{}\n${text}`, f: bytes.map((byte) => byte || 0xff) };
      const [quick, plain] = await Promise.all(
        ["quick", "plain"].map((name) => run(`{ sed ${option} -f ${name} - f; cat; } <f | base64`, { files })),
      );
      expect(quick.output).toBe(plain.output);
    }),
    { seed: 3, numRuns: 300 },
  );
});
