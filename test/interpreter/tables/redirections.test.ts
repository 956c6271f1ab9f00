import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  ["> truncates and >> appends", "echo long > f; echo a > f; echo b >> f; cat < f", "a\nb\n"],
  ["a redirection may stand anywhere", "> f echo a 2> g b; cat f; > empty; ls", "a b\nempty\nf\ng\n"],
  [
    "redirections apply from the left",
    "e() { echo out; echo err >&2; }; e 2>&1 > f; e > g 2>&1; cat f g",
    "err\nout\nout\nerr\n",
  ],
  [
    "&>, &>> and >& take both streams",
    "e() { echo out; echo err >&2; }; e &> f; e &>> f; e >& g; cat f g",
    "out\nerr\nout\nerr\nout\nerr\n",
  ],
  [
    "swapping stdout and stderr",
    "{ echo out; echo err >&2; } 3>&1 1>&2 2>&3 | sed 's/^/piped /'",
    { stdout: "piped err\n", stderr: "out\n", exitCode: 0 },
  ],
  [
    "a digit is a descriptor only when it touches the operator",
    'echo a 2 > f; echo b2> g; echo "2"> h; cat f g h',
    "a 2\nb2\n2\n",
  ],
  [
    "exec keeps a descriptor until it is closed",
    "exec 4> f; echo a >&4; echo b >&4; exec 4>&-; echo c >&4; cat f",
    { stdout: "a\nb\n", stderr: "memsh: line 1: 4: Bad file descriptor\n", exitCode: 0 },
  ],
  [
    "duplicates share an offset",
    "seq 4 > f; exec 3< f 4<&3 5< f; read a <&3; read b <&4; read c <&5; (read d <&3); read e <&3; echo $a $b $c $e",
    "1 2 1 4\n",
  ],
  [
    "moving a descriptor closes the old one",
    "exec 3> f; exec 4>&3-; echo a >&4; echo b >&3; cat f",
    { stdout: "a\n", stderr: "memsh: line 1: 3: Bad file descriptor\n", exitCode: 0 },
  ],
  [
    "<> reads and writes in place",
    "echo abcdef > f; exec 3<> f; read -n2 v <&3; printf XY >&3; cat f; : <> made; ls",
    "abXYef\nf\nmade\n",
  ],
  [
    "a named descriptor starts at 10",
    "exec {a}> f {b}< /dev/null; echo $a $b; echo hi >&$a; exec {a}>&-; exec {c}> g; echo $c; cat f",
    "10 11\n10\nhi\n",
  ],
  [
    "a named descriptor outlasts its command, unless varredir_close is set",
    ": {a}> f; echo kept >&$a; shopt -s varredir_close; : {b}> g; echo lost >&$b; cat f g",
    { stdout: "kept\n", stderr: "memsh: line 1: $b: Bad file descriptor\n", exitCode: 0 },
  ],
  ["a named descriptor in an element", "exec {fds[1]}> f; echo hi >&${fds[1]}; exec {fds[1]}>&-; cat f", "hi\n"],
  [
    "a named descriptor needs a usable variable",
    "readonly r; : {r}> f; echo $?; : {u}>&-; echo $?",
    { stdout: "1\n1\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "noclobber protects regular files",
    "set -C; echo a > f; echo b > f; echo c >> f; echo d > /dev/null; echo e &> f; cat f; echo g >| f; cat f",
    {
      stdout: "a\nc\ng\n",
      stderr: "memsh: line 1: f: cannot overwrite existing file\nmemsh: line 1: f: cannot overwrite existing file\n",
      exitCode: 0,
    },
  ],
  [
    "a failed redirection skips the command",
    "echo no > none/f; echo $?; { echo no; } < none; echo $?; f() { echo no; }; f > .; echo $?",
    {
      stdout: "1\n1\n1\n",
      stderr:
        "memsh: line 1: none/f: No such file or directory\nmemsh: line 1: none: No such file or directory\nmemsh: line 1: .: Is a directory\n",
      exitCode: 0,
    },
  ],
  [
    "an empty or split target is ambiguous",
    "v='a b'; echo > $v; echo > $u; echo > \"$u\"; echo 2>&word; cat <&word; echo $?",
    {
      stdout: "1\n",
      stderr:
        "memsh: line 1: $v: ambiguous redirect\nmemsh: line 1: $u: ambiguous redirect\nmemsh: line 1: : No such file or directory\nmemsh: line 1: word: ambiguous redirect\nmemsh: line 1: word: ambiguous redirect\n",
      exitCode: 0,
    },
  ],
  [
    "a file without permission",
    "touch f; chmod 0 f; echo a > f; cat < f; echo $?",
    {
      stdout: "1\n",
      stderr: "memsh: line 1: f: Permission denied\nmemsh: line 1: f: Permission denied\n",
      exitCode: 0,
    },
  ],
  [
    "an assignment is made although its redirection fails",
    "v=1 > none/f; echo $? $v",
    { stdout: "1 1\n", stderr: "memsh: line 1: none/f: No such file or directory\n", exitCode: 0 },
  ],
  [
    "a failed exec redirection ends only a POSIX shell",
    "exec 3< none; echo $?; set -o posix; exec 3< none; echo no",
    {
      stdout: "1\n",
      stderr: "memsh: line 1: none: No such file or directory\nmemsh: line 1: none: No such file or directory\n",
      exitCode: 1,
    },
  ],
  [
    "writing to a closed or full stream fails",
    "echo a >&-; echo $?; echo a > /dev/full; echo $?",
    {
      stdout: "1\n1\n",
      stderr:
        "memsh: line 1: echo: write error: Bad file descriptor\nmemsh: line 1: echo: write error: No space left on device\n",
      exitCode: 0,
    },
  ],
  [
    "compounds take redirections",
    `for i in 1 2; do echo $i; done > f; while read n; do echo "<$n>"; done < f; if read n; then echo $n
     fi < f; ((1)) > g; ls`,
    "<1>\n<2>\n1\nf\ng\n",
  ],
  [
    "a group's redirection is undone, even after exec",
    "{ exec > inner; echo a; } > outer; echo b; cat inner",
    "b\na\n",
  ],
  [
    "the streams have names under /dev",
    "echo a > /dev/stdout | cat; echo b | cat /dev/stdin; echo c 3> f > /dev/fd/3; cat f",
    "a\nb\nc\n",
  ],
  ["an open file outlasts its name", "echo kept > f; exec 3< f; rm f; cat <&3", "kept\n"],
  [
    "two appenders do not overwrite each other",
    "exec 3>> f 4>> f; echo a >&3; echo b >&4; echo c >&3; cat f",
    "a\nb\nc\n",
  ],
  [
    "a here-document expands, and keeps quotes",
    'v=1; cat <<E\n$v "$v" \'$v\' \\$v \\" \\\\ $((v+1)) $(echo s) `echo b` ~ {a,b} *\nE',
    '1 "1" \'1\' $v \\" \\ 2 s b ~ {a,b} *\n',
  ],
  [
    "any quote in the delimiter stops expansion",
    "cat <<'A'; cat <<\\B; cat <<C\"c\"\n$v \\$\nA\n`x`\nB\na\\\nCc",
    "$v \\$\n`x`\na\\\n",
  ],
  ["<<- strips only tabs", "cat <<-E\n\t\ttwo tabs\n\t  tab and spaces\n\tE", "two tabs\n  tab and spaces\n"],
  ["a backslash joins the lines of a here-document", "cat <<E\none \\\nline\nE", "one line\n"],
  ["only the exact delimiter ends it", "cat <<E\n E\nE;\nEE\nE", " E\nE;\nEE\n"],
  ["an empty here-document, and an empty delimiter", "wc -c <<E\nE\ncat <<''\na\n\necho b", "0\na\nb\n"],
  [
    "here-documents on other descriptors and in pipelines",
    "paste - /dev/fd/3 <<A 3<<B | tr a-z A-Z\nleft\nA\nright\nB",
    "LEFT\tRIGHT\n",
  ],
  [
    "a here-document in a function expands at each call",
    "f() { cat <<E\ngot $1\nE\n}; f a; v=$(f b); echo $v",
    "got a\ngot b\n",
  ],
  ["a here-document that meets the end warns", "cat <<E\nlast", { stdout: "last\n", stderr: A_MESSAGE, exitCode: 0 }],
  [
    "a here-string adds a newline",
    "wc -c <<< ''; set -- a b; cat <<< \"$@\"; read -u 5 v 5<<< five; echo $v",
    "1\na b\nfive\n",
  ],
  [
    "process substitution for reading",
    "paste <(seq 2) <(echo a; echo b); while read n; do s+=$n; done < <(seq 3); echo $s",
    "1\ta\n2\tb\n123\n",
  ],
  ["process substitution for writing", "echo shout > >(tr a-z A-Z); wait $!; echo done", "SHOUT\ndone\n"],
  [
    "process substitution names a descriptor",
    "echo <(:) <(:); [ -p <(:) ] && echo pipe",
    "/dev/fd/63 /dev/fd/62\npipe\n",
  ],
  ["the status of a process substitution comes from wait", "cat <(exit 3); echo $?; wait $!; echo $?", "0\n3\n"],
  ["a FIFO joins two processes", "mkfifo p; echo through > p & read v < p; wait; echo $v", "through\n"],
]);
