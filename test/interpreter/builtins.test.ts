import { scripts } from "../support/run.js";

scripts([
  [
    "read splits, and the last name takes the rest",
    "IFS=, read a b <<< '1,2,3'; read c d <<< ' x\\ y  z '; echo \"$a|$b|$c|$d\"",
    "1|2,3|x y|z\n",
  ],
  [
    "read by count and delimiter",
    "{ read -n2 a; read -d: b; read -N3 c; } <<< $'éb12:x\\ny'; echo \"$a|$b|$c\"",
    "éb|12|x\ny\n",
  ],
  ["read keeps a last line without a newline", "printf a | { read v; echo $? $v; }", "1 a\n"],
  ["read times out", "sleep 0.2 | { read -t 0.01 v; echo $?; }", "142\n"],
  ["mapfile", "mapfile -t -s1 -n2 a < <(seq 9); echo ${a[@]}", "2 3\n"],
  ["printf -v", "printf -v 'a[1]' %03d 7; echo ${a[1]}", "007\n"],
  [
    "getopts",
    "set -- -ab x -z r; while getopts :ab: o; do echo $o$OPTARG; done; shift $((OPTIND-1)); echo $1",
    "a\nbx\n?z\nr\n",
  ],
  ["test", "[ ! -e x -a \\( 1 -lt 2 -o '' \\) ] && [ -n ] && echo y; [ a -eq 1 ]; echo $?", { stdout: "y\n2\n" }],
  [
    "cd keeps the way it came",
    "mkdir -p a/b; ln -s a/b l; cd l; pwd; pwd -P; cd ..; pwd",
    "/home/user/l\n/home/user/a/b\n/home/user\n",
  ],
  ["the directory stack", "pushd /tmp; pushd; popd", "/tmp ~\n~ /tmp\n/tmp\n"],
  [
    "type and command",
    "f() { :; }; type -t f if cd ls; command -v ls",
    "function\nkeyword\nbuiltin\nfile\n/usr/bin/ls\n",
  ],
  ["umask", "umask u=rwx,go=; umask; touch f; stat -c %a f", "0077\n600\n"],
  ["trap lists itself", "trap 'a b' INT; trap '' 1; trap", "trap -- '' SIGHUP\ntrap -- 'a b' SIGINT\n"],
  ["jobs", "sleep 9 & jobs; kill %1", "[1]+  Running                 sleep 9 &\n"],
  ["compgen", "fa() { :; }; compgen -A function f; compgen -W 'ab ac b' -- a", "fa\nab\nac\n"],
  [
    "an option that is not implemented is refused",
    "shopt -s compat31; echo $?; ulimit -t 1; echo $?",
    { stdout: "1\n1\n" },
    { own: "bash implements them" },
  ],
  ["exec replaces the shell", "trap 'echo no' EXIT; exec echo yes; echo no", "yes\n"],
]);
