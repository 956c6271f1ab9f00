import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  ["fgrep and rgrep", "mkdir d; printf 'a.c\\nabc\\n' > d/f; fgrep a.c d/f; rgrep abc", "a.c\nd/f:abc\n"],
  [
    "grep takes exclusions from a file",
    "echo x | tee a.c > b.h; echo '*.h' > skip; grep -r --exclude-from=skip x; grep 2>/dev/null; echo $?",
    "a.c:x\n2\n",
  ],
  [
    "grep -P looks around with back-references",
    "printf 'aab\\nxaa\\nxaab\\n' | grep -oP '(?<=x)(a)\\1(?!b)'; echo 'bb cc' | grep -oP '(?<!^)\\b(\\w)\\1$'",
    "aa\ncc\n",
  ],
  ["grep -P has anchors of its own", "printf 'ab b\\n' | grep -oP '\\Aa|\\Bb|b\\z'", "a\nb\nb\n"],
  [
    "grep -P refuses bad patterns",
    "for p in '*a' '[[:x:]]' 'a{2,1}' '(?<=a+)b' '\\x{110000}' '(a'; do grep -P \"$p\" <<< a 2>/dev/null; printf $?; done; echo",
    "222222\n",
  ],
  [
    "many words, in any case",
    "{ seq -f w%g 300; echo éa; } > words; printf 'W17\\nw301x\\nÉA\\nnone\\n' | grep -iwFf words",
    "W17\nÉA\n",
  ],
  [
    "tr refuses bad sets",
    "for s in '[==]' '[=ab=]' '[:x:]' z-a '[a*]'; do tr \"$s\" x 2>/dev/null <<< a; printf $?; done; tr a '[b*x]'; tr -c '[:alpha:]' xy; echo $?",
    {
      stdout: "111111\n",
      stderr:
        "tr: invalid repeat count ‘x’ in [c*n] construct\ntr: when translating with complemented character classes,\nstring2 must map all characters in the domain to one\n",
      exitCode: 0,
    },
  ],
  [
    "tr with equivalence classes and odd escapes",
    "echo 'a\\b' | tr '[=a=]\\' 'x/'; echo ' 0' | tr '\\400' ab",
    {
      stdout: "x/b\nab\n",
      stderr:
        "tr: warning: an unescaped backslash at end of string is not portable\ntr: warning: the ambiguous octal escape \\400 is being\n\tinterpreted as the 2-byte sequence \\040, 0\n",
      exitCode: 0,
    },
  ],
  [
    "sort by dictionary order and without control characters",
    `printf '%s\\n' b-a '#c' a.z $'\\1d' > f; sort -d f | cat -v; sort -i f | cat -v
     sort -S 1M -df f | head -1; sort -S x f`,
    { stdout: "a.z\nb-a\n#c\n^Ad\n#c\na.z\nb-a\n^Ad\na.z\n", stderr: "sort: invalid -S argument 'x'\n", exitCode: 2 },
  ],
  [
    "split by another separator",
    "printf 'a,b,c' | split -t, -l2; head xa?; split -t '' xaa; split -t ab xaa",
    {
      stdout: "==> xaa <==\na,b,\n==> xab <==\nc",
      stderr: "split: empty record separator\nsplit: multi-character separator ‘ab’\n",
      exitCode: 1,
    },
  ],
  [
    "split numbers from a given start",
    "seq 2 | split -l1 --numeric-suffixes=8; ls; split --numeric-suffixes=100 -a2 x08 2>/dev/null; echo $?",
    "x08\nx09\n1\n",
  ],
  [
    "csplit refuses bad places",
    "seq 5 > f; csplit f 3 2; csplit f /2/x; csplit f 2 '{x}'; csplit none 1; ls",
    {
      stdout: "f\n",
      stderr:
        "csplit: line number ‘2’ is smaller than preceding line number, 3\ncsplit: ‘/2/x’: integer expected after delimiter\ncsplit: ‘{x’}: integer required between '{' and '}'\ncsplit: cannot open 'none' for reading: No such file or directory\n",
      exitCode: 0,
    },
  ],
  [
    "column needs names for JSON",
    "echo 'a b' | column -J; echo 'a b' | column -J -N x; echo a | column -c x; echo $?",
    { stdout: "1\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "dos2unix as a filter, and what it skips",
    "printf 'a\\r\\n' | dos2unix | cat -A; printf 'a\\n' | unix2dos | cat -A; mkdir d; touch f; ln -s f l; dos2unix d l",
    {
      stdout: "a$\na^M$\n",
      stderr: "dos2unix: Skipping d, not a regular file.\ndos2unix: Skipping symbolic link l.\n",
      exitCode: 0,
    },
  ],
  [
    "hd",
    "printf 'hello, world\\n\\0\\1\\2\\3' | hd",
    "00000000  68 65 6c 6c 6f 2c 20 77  6f 72 6c 64 0a 00 01 02  |hello, world....|\n00000010  03                                                |.|\n00000011\n",
  ],
  [
    "hexdump formats floats and strings",
    'printf \'\\0\\0\\xc0\\x3fabc\\0\' | hexdump -e \'1/4 "%.2f " 1/4 "%s" "\\n"\'; echo | hexdump -e \'"%s"\'',
    { stdout: "1.50 abc\n", stderr: "hexdump: %s requires a precision or a byte count\n", exitCode: 1 },
  ],
  [
    "xxd refuses what it cannot do",
    "xxd -c 999 /dev/null; xxd -r -b /dev/null; xxd -e -g3 /dev/null; echo $?",
    {
      stdout: "1\n",
      stderr:
        "xxd: invalid number of columns (max. 256).\nxxd: Sorry, cannot revert this type of hexdump\nxxd: number of octets per group must be a power of 2 with -e.\n",
      exitCode: 0,
    },
  ],
  [
    "ed inserts, yanks and puts",
    "printf '%s\\n' a b c . 1i a . 1,2y '$x' ,n Q | ed -s",
    "1\ta\n2\tb\n3\tc\n4\ta\n5\tb\n",
  ],
  [
    "ed repeats a substitution",
    "printf 'aaa\\naaa\\naaa\\n' > f; printf '%s\\n' 1s/a/b/ 2s 3sg '1s/a/%/' ,p Q | ed -s f",
    "bba\nbaa\nbbb\n",
  ],
  ["ed splits a line", "echo 'a b' > f; printf '%s\\n' 's/ /\\' / ,n Q | ed -s f", "1\ta\n2\tb\n"],
  ["ed scrolls and steps", "seq 9 > f; printf '%s\\n' 2z2 '' = .= | ed -s f", "2\n3\n4\n9\n4\n"],
  [
    "ed edits another file",
    "echo one > f; echo two > g; printf '%s\\n' 'e g' f p 'r f' ,p 'W f' Q | ed f; cat f",
    "4\n4\ng\ntwo\n4\ntwo\none\n8\none\ntwo\none\n",
  ],
  [
    "ed reads and writes commands",
    "echo one > f; printf '%s\\n' 'r !echo two' 'w !tr a-z A-Z' '!echo three' Q | ed -s f",
    "ONE\nTWO\nthree\n",
  ],
  [
    "ed explains its errors",
    "echo one > f; for c in x 5p s/z/y/ 'r none'; do printf '%s\\n' H \"$c\" | ed -s f 2>/dev/null; done",
    {
      stdout: "?\nNothing to put\n?\nInvalid address\n?\nNo match\n?\nCannot open input file\n",
      stderr: "",
      exitCode: 1,
    },
  ],
  [
    "ed folds a long listed line",
    "printf '%080d\\t$\\n' 0 > f; echo l | ed -s f",
    "000000000000000000000000000000000000000000000000000000000000000000000000\\\n00000000\\t\\$$\n",
  ],
  [
    "XPath's axes",
    `echo '<r><a/><b><c/></b><d/></r>' > x
     for p in 'b/following-sibling::*' 'b/preceding-sibling::*' 'c/ancestor::*[1]' 'c/following::*' 'c/preceding::*' 'r/descendant::*[3]' 'b/self::b'; do xmllint --xpath "name(//$p)" x
     done`,
    "d\na\nb\nd\na\nc\nb\n",
  ],
  [
    "XPath's arithmetic and logic",
    `echo '<r><n>2</n><n>5</n></r>' > x
     for e in '//n[1] + //n[2] * 2 - 1' '7 mod 4' '//n < 3 and //n >= 5' 'false() or 1 <= 0' 'sum(//n) div 2' '(//n)[position() = last()]/text()'; do xmllint --xpath "$e" x
     done`,
    "11\n3\ntrue\nfalse\n3.5\n5\n",
  ],
  [
    "XPath's functions of strings",
    `echo '<r> a  b-c </r>' > x
     for e in 'normalize-space(/r)' 'contains(/r, "b-")' 'starts-with(/r, "a")' 'substring-before("k=v", "=")' 'substring-after("k=v", "=")' 'substring("abcde", 2, 3)' 'translate("abc", "ab", "X")' 'string-length(/r)'; do xmllint --xpath "$e" x
     done`,
    "a b-c\ntrue\nfalse\nk\nv\nbcd\nXc\n8\n",
  ],
  [
    "xmllint keeps a doctype and instructions",
    `echo '<!DOCTYPE r SYSTEM "r.dtd"><?app go?><r a="1" xmlns:p="u"><p:e/></r>' > x; xmllint --format x
     xmllint --xpath 'namespace-uri(/r/*)' x`,
    '<?xml version="1.0"?>\n<!DOCTYPE r SYSTEM "r.dtd">\n<?app go?>\n<r xmlns:p="u" a="1">\n  <p:e/>\n</r>\nu\n',
  ],
  [
    "awk's operations on large bits",
    "awk 'BEGIN { n = 2^40 + 6; print and(n, 2^40 + 3), or(n, 1), xor(n, 2^40), rshift(n, 33), lshift(n, 2), mkbool(3) }'",
    "1099511627778 1099511627783 6 128 4398046511128 1\n",
  ],
  [
    "awk flushes by name",
    'awk \'BEGIN { print "a" > "f"; print fflush("f"); system("cat f"); print fflush("none") }\'',
    {
      stdout: "0\na\n-1\n",
      stderr: "awk: cmd. line:1: warning: fflush: `none' is not an open file, pipe or co-process\n",
      exitCode: 0,
    },
  ],
  [
    "bc compares and combines",
    "bc <<< '1 != 2; 2 <= 1; 2 >= 2; 0 || 3; 1 && 0; length(12.340); length(.001); scale(1.50)'",
    "1\n0\n1\n1\n0\n5\n3\n2\n",
  ],
  [
    "factor",
    "factor 360 1 97 18446744073709551617",
    "360: 2 2 2 3 3 5\n1:\n97: 97\n18446744073709551617: 274177 67280421310721\n",
  ],
  [
    "the printf program differs from the builtin",
    `env printf '%c%s\\n' ab c; env printf 'x\\n' extra; env printf '\\u00e9\\n'; env printf '\\u0041'
     env printf '%5%'; echo $?`,
    {
      stdout: "ac\nx\né\n1\n",
      stderr:
        "printf: warning: ignoring excess arguments, starting with ‘extra’\nprintf: invalid universal character name \\u0041\nprintf: %5%: invalid conversion specification\n",
      exitCode: 0,
    },
  ],
]);
