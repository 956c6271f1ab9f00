import { expect } from "vitest";
import { scripts } from "../support/run.js";

const show = 'show() { printf "<%s>" "$@"; echo; }\n';

scripts([
  ["blanks split, and other separators keep empty fields", `${show}IFS=': '; v=' a::b : c '; show $v`, "<a><><b><c>\n"],
  [
    "quoted $@ keeps words and vanishes when empty",
    'set -- "a b" ""; printf "<%s>" x"$@"y; set --; set -- "$@"; echo $#',
    "<xa b><y>0\n",
  ],
  ["$* joins with the first separator", 'set -- a b; IFS=-+; echo "$*"', "a-b\n"],
  ["defaults are split only where unquoted", `${show}show \${u:-a "b c"} "\${u:-'d'}"`, "<a><b c><'d'>\n"],
  ["assigning and alternative defaults", "echo ${v:=1}${v:+2}${w+3} $v", "12 1\n"],
  [
    "${x?} ends the script",
    "echo ${x?needed}\necho no",
    { stdout: "", stderr: "memsh: line 1: x: needed\n", exitCode: 1 },
  ],
  ["trimming", "p=/a/b.tar.gz; echo ${p##*/} ${p#*.} ${p%.*} ${p%%.*}", "b.tar.gz tar.gz /a/b.tar /a/b\n"],
  [
    "replacing, with anchors and &",
    "v=abcabc; echo ${v/b/[&]} ${v//b/\\&} ${v/#a/X} ${v/%c}",
    "a[b]cabc a&ca&c Xbcabc abcab\n",
  ],
  ["slices count characters", "v=aé😀z; echo ${#v} ${v:1:2} ${v: -1} ${v:1:-1}", "4 é😀 z é😀\n"],
  ["case", "v=straße; echo ${v^} ${v^^} ${v^^[st]} ${v~~}", "Straße STRAßE STraße STRAßE\n"],
  ["transforms", 'declare -i n=3; v="a\'b"; echo ${v@Q} ${n@A} ${n@a}', "'a'\\''b' declare -i n='3' i\n"],
  ["indirection", "a=(x y); r='a[1]'; pre1= pre2=; echo ${!r} ${!pre*} ${!a[@]}", "y pre1 pre2 0 1\n"],
  ["braces", "echo {a,b{1..2}}c {08..10} {e..a..2} {x} '{1,2}'", "ac b1c b2c 08 09 10 e c a {x} {1,2}\n"],
  ["the results of braces are patterns", "touch a.c b.h; echo {*.c,*.h,}", "a.c b.h\n"],
  ["tildes", "p=a:~/b; echo ~ ~/x '~' $p ~nobody", "/home/user /home/user/x ~ a:/home/user/b ~nobody\n"],
  ["globs leave out dot files and respect quotes", "touch .h a '*'; echo * '*'* .* z*", "* a * .h z*\n"],
  ["globstar", "mkdir -p a/b; touch x.c a/b/y.c; shopt -s globstar; echo **/*.c **/", "a/b/y.c x.c a/ a/b/\n"],
  ["extglob needs an earlier line", "shopt -s extglob; echo @(a)", { exitCode: 2 }],
  ["extglob", "shopt -s extglob\ntouch a.c b.h; echo !(*.c)", "b.h\n"],
  ["failglob drops the line", "shopt -s failglob\necho z*; echo same\necho next", { stdout: "next\n" }],
  ["substitutions lose final newlines", 'echo "[$(printf "a\\n\\n")]" "`echo \\`echo b\\``"', "[a] b\n"],
  ["$(<file)", 'echo hi >f; echo "$(<f)"', "hi\n"],
  ["process substitution", "cat <(echo a) <(echo b); echo c > >(tr c C); wait $!", "a\nb\nC\n"],
  [
    "arithmetic wraps at 64 bits",
    "echo $((2**63)) $((2**53+1)) $((-7/2)) $((1<<40|1)) $((16#ff))",
    "-9223372036854775808 9007199254740993 -3 1099511627777 255\n",
  ],
  ["an expansion is pasted into arithmetic as text", "e='1+2'; n=1; echo $(($e*3)) $((e*3)) $((${n}0))", "7 9 10\n"],
  ["an arithmetic error drops its line only", "echo $((1/0)); echo same\necho next", { stdout: "next\n", exitCode: 0 }],
  ["a very long sum", "echo $(( $(seq -s+ 50000) ))", "1250025000\n"],
  [
    "a key in arithmetic is not expanded twice",
    "declare -A m; k='a]$(b)'; (( m[$k]++ )); echo \"${!m[@]}\"",
    "a]$(b)\n",
  ],
  [
    "data in a subscript runs no command",
    "x='a[$(touch f)]'; (( x )); ls",
    { stdout: "", stderr: expect.stringContaining("may not run") },
    { own: "bash runs it" },
  ],
  ["bytes that are not UTF-8 survive", "v=$(printf 'a\\377'); printf %s \"$v\" | od -An -tx1", " 61 ff\n"],
]);
