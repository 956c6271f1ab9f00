import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  [
    "test by its number of arguments",
    `t() { test "$@"; printf $?; }; t; t ''; t -f; t !; t ! ''; t ! a; t = = =; t ! = !; t '(' a ')'
     t ! a = a; t '(' ! a ')'; echo`,
    "11000100011\n",
  ],
  [
    "-a binds tighter than -o",
    "[ a -o '' -a '' ]; echo $?; [ \\( a -o '' \\) -a '' ]; echo $?; [ '' -o ! '' ]; echo $?; [ a -a '' ]; echo $?",
    "0\n1\n0\n1\n",
  ],
  [
    "every comparison of numbers",
    'for op in eq ne lt le gt ge; do [ 2 -$op 10 ]; printf $?; eval "[[ 2 -$op 2 ]]"; printf "$? "; done; echo',
    "10 01 01 00 11 10 \n",
  ],
  [
    "test reads decimal numbers, and [[ arithmetic",
    "[ ' 010 ' -eq +10 ]; echo $?; [[ 010 -eq 8 ]]; echo $?; n=3; [[ n+1 -eq 2*2 ]]; echo $?",
    "0\n0\n0\n",
  ],
  [
    "test compares 64 bits",
    "[ 9223372036854775807 -gt 9223372036854775806 ]; echo $?; [ 9223372036854775808 -gt 0 ]; echo $?",
    { stdout: "0\n2\n", stderr: "memsh: line 1: [: 9223372036854775808: integer expression expected\n", exitCode: 0 },
  ],
  [
    "comparing strings",
    "[ 10 \\< 9 ]; echo $?; [ a \\> B ]; echo $?; [[ a < a ]]; echo $?; [ a == a ]; echo $?; [ a != 'a*' ]; echo $?",
    "0\n0\n1\n0\n0\n",
  ],
  [
    "malformed tests",
    "[ a; [ a b ]; [ a b c ]; [ a = b c ]; [ \\( a = a ]; [ a -a b -a ]; [ '' -lt 1 ]; echo $?",
    { stdout: "2\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "the kinds of file",
    `touch f; mkdir d; mkfifo p; ln -s f l; ln -s no x
     for n in f d p l x /dev/null; do for op in e f d p L h c b S; do [ -$op $n ] && printf $op; done; echo; done`,
    "ef\ned\nep\nefLh\nLh\nec\n",
  ],
  [
    "permissions and size",
    `echo x > f; for m in 0 400 200 100 4644 2644 1644; do chmod $m f
     for op in r w x u g k s O G; do [ -$op f ] && printf $op; done; echo; done`,
    "sOG\nrsOG\nwsOG\nxsOG\nrwusOG\nrwgsOG\nrwksOG\n",
  ],
  [
    "comparing files",
    `touch -d 2001-01-01 old; touch new; ln new same; t() { [ "$@" ]; printf $?; }
     t new -nt old; t new -ot old; t old -nt none; t none -ot old; t new -ef same; t new -ef old
     t none -ef none; echo`,
    "0100011\n",
  ],
  [
    "-N asks whether a file changed since it was read",
    "touch -a -d 2001-01-01 f; [ -N f ]; echo $?; touch -m -d 2000-01-01 f; [ -N f ]; echo $?",
    "0\n1\n",
  ],
  [
    "options, variables and terminals",
    `set -f; e=; t() { [ "$@" ]; printf $?; }; t -o noglob; t -o errexit; t -o none; t -v e; t -v u; t -t 1
     t -t x; t -v 1; echo`,
    "01101110\n",
  ],
  [
    "descriptors as files",
    "echo | [ -p /dev/stdin ]; echo $?; [ -e /dev/fd/7 ]; echo $?; [ -f /dev/fd/7 ] 7> f; echo $?",
    "0\n1\n0\n",
  ],
  ["[[ needs no quotes", "e= s='a b'; [[ $e ]]; echo $?; [[ -z $e && -n $s && $s == a\\ b ]]; echo $?", "1\n0\n"],
  [
    "[[ groups, negates and skips",
    "[[ a || '' && '' ]]; echo $?; [[ ! (a || '') ]]; echo $?; [[ a || $(touch f) ]]; [[ '' && $(touch g) ]]; ls",
    "0\n1\n",
  ],
  ["[[ may span lines", "[[ a == a &&\n   b != c\n]] && echo yes", "yes\n"],
  [
    "the right side of == is a pattern unless quoted",
    `p='a*'; [[ abc == $p ]]; echo $?; [[ abc == "$p" ]]; echo $?; [[ $p == abc ]]; echo $?; [[ abc != ?b? ]]
     echo $?`,
    "0\n1\n1\n1\n",
  ],
  ["[[ always has extended patterns", "[[ ab12 == +([a-z])+([0-9]) ]]; echo $?; [[ x == !(x) ]]; echo $?", "0\n1\n"],
  ["an operator from a variable is a string in [[", "op=-z; [[ $op ]]; echo $?; [ $op '' ]; echo $?", "0\n0\n"],
  [
    "=~ fills BASH_REMATCH",
    "[[ key=42 =~ ^([a-z]+)(:)?=([0-9]+)$ ]]; declare -p BASH_REMATCH; [[ a =~ b ]]; echo $? ${#BASH_REMATCH[@]}",
    'declare -a BASH_REMATCH=([0]="key=42" [1]="key" [2]="" [3]="42")\n1 0\n',
  ],
  [
    "a quoted part of a regex is literal",
    `r='a.c'; [[ abc =~ $r ]]; echo $?; [[ abc =~ "$r" ]]; echo $?; [[ a.cc =~ ^'a.'c+$ ]]; echo $?
     [[ abc =~ a\\.c ]]; echo $?`,
    "0\n1\n0\n1\n",
  ],
  [
    "a regex may hold bars, and spaces in parentheses",
    "[[ 'b c' =~ ^a|(b c)$ ]] && echo \"${BASH_REMATCH[1]}\"",
    "b c\n",
  ],
  ["a regex takes the longest alternative", "[[ abcd =~ a|ab|abc ]] && echo $BASH_REMATCH", "abc\n"],
  [
    "a regex with classes, counts and word edges",
    "r='\\<[[:digit:]]{2,3}\\>'; [[ '1 2345 678' =~ $r ]] && echo $BASH_REMATCH",
    "678\n",
  ],
  [
    "a bad regex has status 2",
    "for r in '(' 'a{2,1}' '[z-a]' '[[:x:]]'; do [[ a =~ $r ]] 2>/dev/null; echo $?; done",
    "2\n2\n2\n2\n",
  ],
  [
    "nocasematch applies to both",
    "shopt -s nocasematch; [[ ABC == a?c && ABC =~ ^a(b) ]] && echo ${BASH_REMATCH[1]}; [ A = a ]; echo $?",
    "B\n1\n",
  ],
  [
    "bad arithmetic fails [[",
    "[[ 1+ -eq 1 ]]; echo $?",
    {
      stdout: "1\n",
      stderr: 'memsh: line 1: [[: 1+: syntax error: operand expected (error token is "+")\n',
      exitCode: 0,
    },
  ],
  [
    "operands of [[ may wait for commands",
    `[[ $(sleep 0; echo a) == $(echo a) && ! -e $(echo none) && $(echo 2) -gt 1 && $(echo b) =~ $(echo '^b') ]]
     echo $?`,
    "0\n",
  ],
]);
