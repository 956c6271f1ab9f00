import { scripts } from "../support/run.js";

scripts([
  [
    "searches stdin if there is one",
    "printf 'a\\nb\\n' | rg -n b; echo a > f; rg a < /dev/null; rg a f; rg -H a - < f",
    "2:b\nf:a\na\n<stdin>:a\n",
  ],
  [
    "a file of patterns may have a BOM and CRLF",
    "printf '\\ufeff1\\r\\n3\\r\\n' > p; seq 3 | rg -f p",
    "1\n3\n",
    { own: "memsh reads a BOM and CRLF" },
  ],
  [
    "case",
    "printf 'ab\\nAb\\n' > f; rg -S ab f; rg -S Ab f; rg -i -s ab f; rg -S '\\Sb' f",
    "ab\nAb\nAb\nab\nab\nAb\n",
  ],
  [
    "ignore files",
    "mkdir -p .git d/out out; touch a.log keep.log d/b.log d/c d/out/x out/y .h; printf '*.log\\n!keep.log\\n/out\\n' > .gitignore; echo c > d/.ignore; rg --files --sort path; echo; rg --files --sort path d out; echo; rg -uu --files --sort path; rmdir .git; rg --files --sort path | wc -l",
    "d/out/x\nkeep.log\n\nd/out/x\nout/y\n\n.gitignore\n.h\na.log\nd/.ignore\nd/b.log\nd/c\nd/out/x\nkeep.log\nout/y\n5\n",
  ],
  [
    "globs",
    "mkdir -p s/t; touch a.js s/b.ts s/t/c.js s/t/d.md; f() { rg --files --sort path \"$@\" | tr '\\n' ' '; echo; }; f -g '*.{js,md}'; f -g '!t'; f -g 's/*'; f -g 's/**'; f -g '**/t/*.js' .; f --iglob '*.TS'; f --max-depth 2; f -g '!s/'",
    "a.js s/t/c.js s/t/d.md \na.js s/b.ts \ns/b.ts \ns/b.ts s/t/c.js s/t/d.md \n./s/t/c.js \ns/b.ts \na.js s/b.ts \na.js \n",
  ],
  [
    "types",
    "touch a.js b.py c.x; rg --files -tjs; rg --files --sort path -Tjs; rg --files --type-add 'x:*.x' -tx; rg --type-list | grep ^ts:",
    "a.js\nb.py\nc.x\nc.x\nts: *.ts, *.tsx\n",
  ],
  [
    "context and headings",
    "exec < /dev/null; seq 5 > a; seq 2 > b; rg --sort path -n -A1 '1|5'; rg --sort path --heading -n 2; rg --passthru -n 2 b; rg -B1 --context-separator=: '2|5' a",
    "a:1:1\na-2-2\n--\na:5:5\n--\nb:1:1\nb-2-2\na\n2:2\n\nb\n2:2\n1-1\n2:2\n1\n2\n:\n4\n5\n",
  ],
  [
    "matches and replacements",
    "echo 'é k=1 j=22' > f; rg -o '\\d+' f; rg '(?P<n>\\w)=(\\d+)' -r '${2}_$n$$' f; rg -o -r '$1' '=(\\d)' f; rg --vimgrep = f; rg --column -b j f; rg -w k f; rg -o '^\\w' f",
    "1\n22\né 1_k$ 22_j$\n1\n2\nf:1:5:é k=1 j=22\nf:1:9:é k=1 j=22\n1:8:0:é k=1 j=22\né k=1 j=22\né\n",
  ],
  [
    "counts",
    "exec < /dev/null; printf 'aa\\na\\n' > f; echo b > g; rg -c a; rg --count-matches a; rg -c --include-zero --sort path a; rg -l a; rg --files-without-match a; rg -q b; echo $?",
    "f:2\nf:3\nf:2\ng:0\nf\ng\n0\n",
  ],
  [
    "across lines",
    "printf 'a {\\n b\\n}\\nc\\n' > f; rg -Un '\\{[^}]*\\}' f; rg -U --multiline-dotall -o 'b.*c' f; rg -Uc '\\n' f; rg -Uv 'b\\n\\}' f; rg 'a\\n' f 2>/dev/null",
    { stdout: "1:a {\n2: b\n3:}\nb\n}\nc\n4\na {\nc\n", stderr: "", exitCode: 2 },
  ],
  [
    "binary files",
    "exec < /dev/null; printf 'a\\0\\n' > f; rg a .; rg a f; rg --binary a; rg -ac a",
    'binary file matches (found "\\0" byte around offset 1)\nf: binary file matches (found "\\0" byte around offset 1)\nf:1\n',
  ],
  [
    "a BOM and CRLF",
    "printf '\\xef\\xbb\\xbfa\\r\\n' > f; rg -c '^a' f; rg --crlf 'a$' f; rg -c 'a$' f",
    { stdout: "1\na\r\n", stderr: "", exitCode: 1 },
  ],
  [
    "look-around needs -P",
    "echo ab > f; rg '(?<=a)b' f 2>/dev/null; echo $?; rg -oP '(?<=a)b' f; rg -o --engine auto '(?<=a)b' f",
    "2\nb\nb\n",
  ],
  [
    "JSON",
    "echo 'é a' > f; rg --json a f | head -2",
    '{"type":"begin","data":{"path":{"text":"f"}}}\n{"type":"match","data":{"path":{"text":"f"},"lines":{"text":"é a\\n"},"line_number":1,"absolute_offset":0,"submatches":[{"match":{"text":"a"},"start":3,"end":4}]}}\n',
  ],
  [
    "colour, trimming and long lines",
    "echo '  a bcdef' > f; rg --color always -Hn a f; rg --trim a f; rg -M4 a f; rg -M4 --max-columns-preview a f",
    "\u001b[0m\u001b[35mf\u001b[0m:\u001b[0m\u001b[32m1\u001b[0m:  \u001b[0m\u001b[1m\u001b[31ma\u001b[0m bcdef\na bcdef\n[Omitted long matching line]\n  a  [... omitted end of long line]\n",
  ],
  ["filters", "exec < /dev/null; echo a | gzip > f.gz; rg -z a; echo ab > g; rg --pre rev ba g", "f.gz:a\nba\n"],
  ["a missing file", "echo a > f; rg a none f 2>/dev/null", { stdout: "f:a\n", stderr: "", exitCode: 2 }],
]);
