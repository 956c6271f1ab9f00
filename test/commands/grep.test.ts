import { scripts } from "../support/run.js";

scripts([
  [
    "an ASCII pattern leaves the rest of a file's lines as they were",
    "printf 'é\\n€ a\\n' > f; grep -B1 a f",
    "é\n€ a\n",
  ],
  [
    "very many matches in a line, and lines in a block, stay in order",
    "{ printf '%010000d\\n' 0; echo x0; } | grep -ob 0 | tail -n 2; yes | head -n 20000 | grep -vn x | tail -n 1",
    "9999:0\n10002:0\n20000:y\n",
  ],
  [
    "counting agrees with printing on a large file",
    "seq 30000 | sed 's/7/é/' > f; for p in 123 '1.3' '[0-9]*234$'; do echo $(grep -c $p f) $(grep $p f | wc -l); done | awk '{ print ($1 == $2 && $1 > 0) }'",
    "1\n1\n1\n",
  ],
  [
    "in the C locale each byte is a character",
    "export LC_ALL=C; echo é | grep '^..$'; printf 'é\\na\\xff\\na\\n' | grep -cP '[\\x80-\\xff]'",
    "é\n2\n",
  ],
  [
    "dialects",
    "printf 'a+\\naa\\na|b\\n' > f; grep 'a+' f; grep -E '^a+$' f; grep -F '|' f; grep 'a\\{2\\}\\|+' f; egrep -c 'a|b' f; fgrep -c . f",
    { stdout: "a+\naa\na|b\na+\naa\n3\n0\n", stderr: "", exitCode: 1 },
  ],
  [
    "misplaced operators are literal",
    "printf '*a\\na{\\n(a)\\na^b$c\\n' > f; grep '*a' f; grep -E 'a{' f; grep -E 'a)' f; grep 'a^b$c' f",
    "*a\na{\n(a)\na^b$c\n",
  ],
  [
    "several patterns",
    "seq 12 > f; grep -e 2 -e '^3' f; grep $'7\\n8' f; printf '1\\n10\\n' > p; grep -xFf p f; grep -c -e '' f; grep -vcf /dev/null f; echo abb | grep -e '\\(x\\)\\1' -e '\\(b\\)\\1'",
    "2\n3\n12\n7\n8\n1\n10\n12\n12\nabb\n",
  ],
  [
    "the longest match is printed",
    "echo abcd | grep -oE 'a|ab|abc'; echo abcd | grep -o -e ab -e abcd; echo abcd | grep -oP 'a|ab'",
    "abc\nabcd\na\n",
  ],
  [
    "words and lines",
    "printf 'ab a_b a-b\\nété t\\n' > f; grep -ow 'a\\|t' f; grep -cx ab f; grep -o '\\<.' f; echo 'ab abc' | grep -ow 'ab.\\?'",
    "a\nt\n0\na\na\na\nb\né\nt\nab\nabc\n",
  ],
  [
    "case and classes beyond ASCII",
    "echo 'Été ñ1' | grep -oi 'éT'; echo 'Été ñ1' | grep -o '[[:alpha:]]*'; echo '😀' | grep -c '^.$'",
    "Ét\nÉté\nñ\n1\n",
  ],
  [
    "a match never spans lines",
    "printf 'a\\nb\\n' | grep -c 'a[^x]b\\|a\\sb'; printf 'a\\n\\nb' | grep -n '^$'; printf 'a\\r\\n' | grep -c 'a$'; printf 'a\\n' | grep -vc a",
    { stdout: "0\n2:\n0\n0\n", stderr: "", exitCode: 1 },
  ],
  [
    "Perl features",
    "echo 'k=12 K=345 aab' > f; grep -oP 'k=\\K\\d+' f; grep -oP '(?i)(?<=k=)\\d+?' f; grep -oP '(?<c>a)\\k<c>' f; grep -cP 'a++a' f; grep -oP '\\Q=3\\E\\d(?!4)\\N\\h' f",
    "12\n1\n3\naa\n0\n=345 \n",
  ],
  [
    "NUL lines",
    "printf 'a\\nb\\0c\\0' | grep -z 'a.b' | tr '\\0' '|'; printf 'a\\nb\\n' | grep -Pzo 'a\\nb' | tr '\\0' '|';  printf 'a\\nb\\n' | grep -zc '^b'; printf 'a\\nb\\n' | grep -Pzc '(?m)^b$'",
    "a\nb|a\nb|0\n1\n",
  ],
  [
    "context",
    "seq 12 > f; grep -n -C1 '^[249]$' f; grep -B2 --group-separator=: '^[15]$' f; grep -1 --no-group-separator -e 3 -e 8 f; grep -A0 -e 3 -e 5 f; grep -v -A1 '[2-9]' f",
    "1-1\n2:2\n3-3\n4:4\n5-5\n--\n8-8\n9:9\n10-10\n1\n:\n3\n4\n5\n2\n3\n4\n7\n8\n9\n3\n--\n5\n1\n2\n--\n10\n11\n12\n",
  ],
  [
    "context across blocks and files",
    "seq 30000 > f; grep -n -B3 -A1 '^1277[45]$' f; seq 2 > g; grep -A1 1 g g",
    "12771-12771\n12772-12772\n12773-12773\n12774:12774\n12775:12775\n12776-12776\ng:1\ng-2\n--\ng:1\ng-2\n",
  ],
  [
    "-m stops reading",
    "seq 5 > f; { grep -m1 2; cat; } < f; grep -m1 -A2 . f; grep -vm2 2 f; grep -cm2 . f; yes | grep -m1 y",
    "2\n3\n4\n5\n1\n2\n3\n1\n3\n2\ny\n",
  ],
  [
    "prefixes",
    "printf 'é a\\nb a\\n' > f; grep -Hnb a f; grep -ob a f; grep -h b f f; grep -HZ b f | tr '\\0' '|'; grep -Tn b f; grep -H --label=in b < f",
    "f:1:0:é a\nf:2:5:b a\n3:a\n7:a\nb a\nb a\nf|b a\n 2:\tb a\nin:b a\n",
  ],
  [
    "counts and lists",
    "echo a > f; echo b > g; grep -c a f g; grep -l a f g; grep -L a f g; grep -q a none f 2>/dev/null; echo $?; grep -s a none; echo $?",
    "f:1\ng:0\nf\ng\n0\n2\n",
  ],
  [
    "binary files",
    "printf 'a\\0b\\n' > f; grep a f 2>&1; grep -c b f; grep -Ic a f; grep -a a f | tr '\\0' '|'; printf 'a\\xff\\na\\n' | grep a 2>&1",
    "grep: f: binary file matches\n1\n0\na|b\na\ngrep: (standard input): binary file matches\n",
  ],
  [
    "recursion",
    "mkdir -p d/e d/x; echo a | tee d/1.c d/e/2.h d/x/3.c > /dev/null; ln -s 1.c d/l; grep -r a | sort; grep -Rl a d/ | sort; grep -r --include='*.c' --exclude-dir=x a d; grep -r a d/1.c; grep -rc --exclude='*.c' a .; grep -d skip a d; grep a d",
    {
      stdout: "d/1.c:a\nd/e/2.h:a\nd/x/3.c:a\nd/1.c\nd/e/2.h\nd/l\nd/x/3.c\nd/1.c:a\na\n./d/e/2.h:1\n",
      stderr: "grep: d: Is a directory\n",
      exitCode: 2,
    },
  ],
  [
    "colour",
    "printf 'xay\\nb\\n' > f; grep --color=always -Hn -A1 a f; GREP_COLORS='mt=4:sl=1:ne' grep --color=always a f; grep --color a f",
    "\u001b[35m\u001b[Kf\u001b[m\u001b[K\u001b[36m\u001b[K:\u001b[m\u001b[K\u001b[32m\u001b[K1\u001b[m\u001b[K\u001b[36m\u001b[K:\u001b[m\u001b[Kx\u001b[01;31m\u001b[Ka\u001b[m\u001b[Ky\n\u001b[35m\u001b[Kf\u001b[m\u001b[K\u001b[36m\u001b[K-\u001b[m\u001b[K\u001b[32m\u001b[K2\u001b[m\u001b[K\u001b[36m\u001b[K-\u001b[m\u001b[Kb\n\u001b[1mx\u001b[4ma\u001b[m\u001b[1my\u001b[m\nxay\n",
  ],
  [
    "its own output",
    "echo a > f; grep a f >> f",
    { stdout: "", stderr: "grep: f: input file is also the output\n", exitCode: 2 },
  ],
  ["compressed files", "echo a | gzip > f.gz; echo ab > g; zgrep -n a f.gz g", "f.gz:1:a\ng:1:ab\n"],
  [
    "a pattern that would backtrack for ever",
    "printf '%060d!\\n' 0 | grep -cE '^([0-9]+ ?)*$'",
    { stdout: "0\n", stderr: "", exitCode: 1 },
  ],
  [
    "bad patterns",
    "for p in '\\(' '[a' 'a\\' '[[:x:]]' '[b-a]' '\\1' 'a\\{2,1\\}' 'a\\{1' '[:space:]'; do grep \"$p\" /dev/null 2>&1; done; grep -P '(?<=a+)' /dev/null",
    {
      stdout:
        "grep: Unmatched ( or \\(\ngrep: Unmatched [, [^, [:, [., or [=\ngrep: Trailing backslash\ngrep: Invalid character class name\ngrep: Invalid range end\ngrep: Invalid back reference\ngrep: Invalid content of \\{\\}\ngrep: Unmatched \\{\ngrep: character class syntax is [[:space:]], not [:space:]\n",
      stderr: "grep: lookbehind assertion is not fixed length\n",
      exitCode: 2,
    },
  ],
]);

scripts([
  [
    "many lines that are not ASCII come out whole, with a name that is not ASCII either",
    "seq 40000 | sed 's/$/ é/' >ü; grep -Hn 0 ü | tail -n 1; grep -v x ü | cmp - ü",
    "ü:40000:40000 é\n",
  ],
  [
    "a line that is not UTF-8 is withheld, however many lines came before",
    "{ seq 40000; printf '7\\xff\\n'; } >f; grep -v x f | tail -n 1",
    { stdout: "40000\n", stderr: "grep: f: binary file matches\n" },
  ],
  [
    "giving up on a binary file leaves it readable",
    "printf 'éé\\0\\n' >f; { grep -I x; wc -c; cat; } <f",
    "6\n",
    { own: "grep seeks to the end of the file" },
  ],
]);
