import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  [
    "REPLY keeps blanks, and a name does not",
    "read <<< '  a  b '; read v <<< '  a  b '; echo \"[$REPLY][$v]\"",
    "[  a  b ][a  b]\n",
  ],
  ["spare names are emptied", 'c=old; read a b c <<< one; echo "[$a][$b][$c]"', "[one][][]\n"],
  [
    "a backslash escapes and joins, unless -r",
    "read a b <<< $'x\\\\ y\\\\\\nz w'; echo \"$a|$b\"; read -r a b <<< 'x\\ y'; echo \"$a|$b\"",
    "x yz|w\nx\\|y\n",
  ],
  [
    "the last name loses a single last separator",
    'for s in a:b: a:b:: a::b :a; do IFS=: read x y <<< $s; echo "$x|$y"; done',
    "a|b\na|b::\na|:b\n|a\n",
  ],
  ["blanks and other separators together", "IFS=', ' read a b c <<< ' 1 , 2,, 3 '; echo \"$a|$b|$c\"", "1|2|, 3\n"],
  [
    "-a fills an array",
    "l=(1 2 3 4 5); IFS=: read -a l <<< 'a::b c:'; declare -p l",
    'declare -a l=([0]="a" [1]="" [2]="b c")\n',
  ],
  ["-d '' reads to a NUL", "printf 'a\\nb\\0c\\0' | while IFS= read -rd '' v; do echo \"[$v]\"; done", "[a\nb]\n[c]\n"],
  [
    "-n stops at the delimiter, and -N does not",
    "printf 'a\\nbcd' | { read -n3 v; echo \"[$v]\"; }; printf 'a\\n bcd' | { read -N3 v w; echo \"[$v][$w]\"; }",
    "[a]\n[a\n ][]\n",
  ],
  [
    "-n 0 reads nothing, and a short -N fails",
    '{ read -n0 v; echo $? "[$v]"; read -N9 v; echo $? "[$v]"; } <<< ab',
    "0 []\n1 [ab\n]\n",
  ],
  ["-n counts an escaped character once", "read -n3 v <<< 'a\\bcd'; echo $v", "abc\n"],
  ["read leaves the rest of a pipe", "seq 3 | { read a; cat; }", "2\n3\n"],
  ["the end of input empties the name", 'v=old; read v < /dev/null; echo $? "[$v]"', "1 []\n"],
  ["read skips NUL bytes", "printf 'a\\0b\\n' | { read v; echo $v; }", "ab\n"],
  [
    "-t 0 asks whether there is input",
    'read -t 0 v <<< a; echo $? "[$v]"; mkfifo p; read -t 0 <> p; echo $?',
    "0 []\n1\n",
  ],
  [
    "a timeout keeps what had arrived",
    "mkfifo p; exec 3<> p; printf part >&3; read -t 0.05 -u3 v; echo $? $v",
    "142 part\n",
  ],
  ["TMOUT is the default timeout", "mkfifo p; TMOUT=0.05; read <> p; echo $?", "142\n"],
  ["a prompt needs a terminal", "read -s -p 'name? ' v <<< me; read -e -i x w <<< you; echo $v $w", "me you\n"],
  [
    "read into elements",
    "declare -A m; read 'l[2]' 'm[k]' <<< 'a b'; declare -p l m",
    'declare -a l=([2]="a")\ndeclare -A m=([k]="b" )\n',
  ],
  [
    "read refuses bad arguments",
    "exec <<< x; read 1a; read -n x; read -t x; read -u 9; read -u x; read -a 1a; echo $?",
    {
      stdout: "1\n",
      stderr:
        "memsh: line 1: read: `1a': not a valid identifier\nmemsh: line 1: read: x: invalid number\nmemsh: line 1: read: x: invalid timeout specification\nmemsh: line 1: read: 9: invalid file descriptor: Bad file descriptor\nmemsh: line 1: read: x: invalid file descriptor specification\nmemsh: line 1: read: `1a': not a valid identifier\n",
      exitCode: 0,
    },
  ],
  ["read from a directory fails", "read v < .; echo $?", { stdout: "1\n", stderr: A_MESSAGE, exitCode: 0 }],
  [
    "mapfile keeps newlines, in MAPFILE by default",
    "printf 'a\\n\\nb' | { mapfile; declare -p MAPFILE; }",
    "declare -a MAPFILE=([0]=$'a\\n' [1]=$'\\n' [2]=\"b\")\n",
  ],
  [
    "mapfile -O keeps the other elements",
    "l=(a b c d); readarray -t -O1 l <<< $'x\\ny'; echo ${l[@]}; mapfile l < /dev/null; declare -p l",
    "a x y d\ndeclare -a l=()\n",
  ],
  [
    "mapfile with a delimiter",
    "mapfile -d , a < <(printf 1,2,); mapfile -td '' b < <(printf 'x y\\0z\\0'); declare -p a b",
    'declare -a a=([0]="1," [1]="2,")\ndeclare -a b=([0]="x y" [1]="z")\n',
  ],
  ["mapfile -n leaves the rest", "seq 4 > f; { mapfile -t -n2 -u3 l; cat <&3; } 3< f; echo ${l[@]}", "3\n4\n1 2\n"],
  [
    "mapfile calls back",
    "show() { echo \"$1:$2\"; }; mapfile -t -C show -c2 l < <(printf '%s\\n' a b c d e)",
    "1:b\n3:d\n",
  ],
  [
    "mapfile refuses bad arguments",
    `exec < /dev/null; declare -A m; mapfile m; mapfile 1a; mapfile -n x l; mapfile -O -1 l; mapfile -c0 l
     mapfile -u9 l; echo $?`,
    {
      stdout: "1\n",
      stderr:
        "memsh: line 1: mapfile: m: not an indexed array\nmemsh: line 1: mapfile: `1a': not a valid identifier\nmemsh: line 1: mapfile: x: invalid line count\nmemsh: line 1: mapfile: -1: invalid array origin\nmemsh: line 1: mapfile: 0: invalid callback quantum\nmemsh: line 2: mapfile: 9: invalid file descriptor: Bad file descriptor\n",
      exitCode: 0,
    },
  ],
  [
    "getopts takes values joined or apart",
    'while getopts ab:c o -ab1 -b 2 -c rest; do echo "$o ${OPTARG-none} $OPTIND"; done; echo "$o $OPTIND"',
    "a none 1\nb 1 2\nb 2 4\nc none 5\n? 5\n",
  ],
  [
    "getopts stops at -- and at an operand",
    "getopts a o -- -a; echo $? $OPTIND; OPTIND=1; getopts a o x -a; echo $? $OPTIND; getopts a o -; echo $? $OPTIND",
    "1 2\n1 1\n1 1\n",
  ],
  [
    "getopts complains",
    'getopts a: o -z; echo "$o ${OPTARG-none}"; OPTIND=1; getopts a: o -a; echo "$o ${OPTARG-none}"',
    {
      stdout: "? none\n? none\n",
      stderr: "memsh: illegal option -- z\nmemsh: option requires an argument -- a\n",
      exitCode: 0,
    },
  ],
  [
    "a leading colon or OPTERR silences getopts",
    "getopts :a: o -a; echo $o $OPTARG; OPTIND=1 OPTERR=0; getopts a o -z; echo $o",
    ": a\n?\n",
  ],
  [
    "a local OPTIND starts afresh",
    "f() { local OPTIND o; while getopts xy o; do printf $o; done; echo; }; f -xy; f -y",
    "xy\ny\n",
  ],
  [
    "getopts needs a name",
    "getopts a 2>/dev/null; echo $?; getopts a 1x -a; echo $?",
    { stdout: "2\n1\n", stderr: "memsh: line 1: getopts: `1x': not a valid identifier\n", exitCode: 0 },
  ],
]);
