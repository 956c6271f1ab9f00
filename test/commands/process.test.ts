import { scripts } from "../support/run.js";

scripts([
  [
    "env changes the environment of one command",
    "env -i A=1 B=2 env -u A; A=1 env B=2 printenv A B; env -C /tmp pwd",
    "B=2\n1\n2\n/tmp\n",
  ],
  ["env -S splits a #! line", "X=5 env -S 'printf [%s] \"a b\" c\\_${X} #comment' -d", "[a b][c][5][-d]"],
  [
    "env tells its own failure from the command's",
    "env nope; echo $?; env -0 true; echo $?",
    {
      stdout: "127\n125\n",
      stderr:
        "env: ‘nope’: No such file or directory\nenv: cannot specify --null (-0) with command\nTry 'env --help' for more information.\n",
      exitCode: 0,
    },
  ],
  ["printenv fails for a missing name", "printenv NOPE HOME", { stdout: "/home/user\n", stderr: "", exitCode: 1 }],
  [
    "sleep adds its operands and refuses nonsense",
    "sleep .001 0.0001m && sleep 1x",
    {
      stdout: "",
      stderr: "sleep: invalid time interval ‘1x’\nTry 'sleep --help' for more information.\n",
      exitCode: 1,
    },
  ],
  [
    "timeout stops a sleeping and a busy command",
    "timeout .02 sleep 9; echo $?; timeout .02 bash -c 'while :; do :; done'; echo $?",
    "124\n124\n",
  ],
  [
    "timeout passes on a status",
    "timeout 9 bash -c 'exit 3'; echo $?; timeout --preserve-status -s INT .01 sleep 9; echo $?",
    "3\n130\n",
  ],
  [
    "timeout kills what ignores its signal",
    "{ timeout -k .02 .1 env --ignore-signal=TERM sleep 9; } 2>/dev/null; echo $?",
    "137\n",
  ],
  [
    "nice adds up, and nohup survives a hangup",
    "nice -n 3 nice -5 nice; nohup bash -c 'kill -HUP $$; echo alive'",
    "8\nalive\n",
  ],
  [
    "time reports in a format",
    "env time -f '%C: %x' false",
    { stdout: "", stderr: "Command exited with non-zero status 1\nfalse: 1\n", exitCode: 1 },
  ],
  [
    "date formats a described time",
    "date -d '2024-01-31 +1 month'; date -ud @1700000000.25 -Ins; TZ=Asia/Tokyo date -R -d @0",
    "Sat Mar  2 00:00:00 UTC 2024\n2023-11-14T22:13:20,250000000+00:00\nThu, 01 Jan 1970 09:00:00 +0900\n",
  ],
  [
    "date converts each line of a file",
    "printf '2020-01-01\\nbad\\n@5\\n' | date -f - +%s",
    { stdout: "1577836800\n5\n", stderr: "date: invalid date ‘bad’\n", exitCode: 1 },
  ],
  [
    "date shows a file's time",
    "touch -d '2012-01-23 12:34:56.123456789' f; date -r f --rfc-3339=ns",
    "2012-01-23 12:34:56.123456789+00:00\n",
  ],
  ["xargs reads quotes and groups items", "echo \"a 'b c' d\\\\ e f\" | xargs -n 3 printf '[%s]'", "[a][b c][d e][f]"],
  ["xargs counts lines, and joins one that ends in a blank", "printf 'a \\nb\\n\\nc\\n' | xargs -L 1", "a b\nc\n"],
  ["xargs replaces a marker with each line", "printf '  a b\\nc\\n' | xargs -I{} echo '<{}>{}'", "<a b>a b\n<c>c\n"],
  [
    "xargs takes a delimiter literally",
    "printf 'a\"\\0\\0b c' | xargs -0 printf '[%s]'; printf 'x,y' | xargs -d, -n1",
    '[a"][][b c]x\ny\n',
  ],
  ["xargs stays within a size", "echo one two three | xargs -s 13", "one two\nthree\n"],
  ["xargs runs once on no input, unless told not to", "xargs echo a </dev/null; xargs -r echo b </dev/null", "a\n"],
  [
    "xargs -P runs commands together",
    "mkfifo p; printf '%s\\n' 'cat p' 'echo met > p' | xargs -P 2 -d '\\n' -n 1 sh -c",
    "met\n",
  ],
  [
    "xargs reports how commands ended",
    "echo 1 | xargs false; echo $?; echo 1 2 | xargs -n1 sh -c 'exit 255'; echo $?; echo | xargs nope; echo $?",
    {
      stdout: "123\n124\n127\n",
      stderr: "xargs: sh: exited with status 255; aborting\nxargs: nope: No such file or directory\n",
      exitCode: 0,
    },
  ],
  [
    "xargs runs what came before an unmatched quote",
    "echo 'a \"b' | xargs",
    {
      stdout: "a\n",
      stderr: "xargs: unmatched double quote; by default quotes are special to xargs unless you use the -0 option\n",
      exitCode: 1,
    },
  ],
  ["xargs ends with its reader", "yes | xargs -n 1 2>/dev/null | head -n 1", "y\n"],
  [
    "getopt normalizes arguments",
    'getopt -o ab:c:: -l all,name: -- x -ab1 -c --na "it\'s" -- -a',
    " -a -b '1' -c '' --name 'it'\\''s' -- 'x' '-a'\n",
  ],
  [
    "getopt reports under the script's name",
    "getopt -n prog -o a -l bar,baz -- -z --ba -a",
    {
      stdout: " -a --\n",
      stderr: "prog: invalid option -- 'z'\nprog: option '--ba' is ambiguous; possibilities: '--bar' '--baz'\n",
      exitCode: 1,
    },
  ],
  [
    "envsubst replaces all variables or the listed ones",
    "export A=1 B=2; echo '$A ${B} $C ${A:-x}' | envsubst; echo '$A $B' | envsubst '$B'",
    "1 2  ${A:-x}\n$A 2\n",
  ],
  [
    "a lock on a descriptor lasts until it closes",
    "exec 9> f; flock -n 9; flock -n f true; echo $?; exec 9>&-; flock -n f true; echo $?",
    "1\n0\n",
  ],
  [
    "shared locks exclude only an exclusive one",
    "flock -s f flock -ns f echo shared; flock -s f flock -w .01 -E 7 f echo no; echo $?",
    "shared\n7\n",
  ],
  [
    "flock waits its turn",
    "exec 9> f; flock 9; flock f -c 'echo second' 9>&- & sleep .01; echo first; flock -u 9; wait",
    "first\nsecond\n",
  ],
  [
    "ps and lsof see a job",
    'sleep 9 3> f & sleep .05; ps -o args= -p $!; [ "$(lsof -t f)" = $! ] && echo open; kill $!',
    "sleep 9\nopen\n",
  ],
  [
    "which looks along PATH",
    "mkdir b; echo > b/seq; chmod +x b/seq; PATH=~/b:/usr/bin which -a seq nope",
    { stdout: "/home/user/b/seq\n/usr/bin/seq\n", stderr: "", exitCode: 1 },
  ],
  [
    "the user and the host have names",
    "whoami; id; id -un; groups; hostname; uname -sn",
    "user\nuid=1000(user) gid=1000(user) groups=1000(user)\nuser\nuser\nmemsh\nLinux memsh\n",
  ],
  [
    "tput knows xterm",
    "TERM=xterm-256color; export TERM; tput setaf 1; tput setab 200; tput cup 1 2; tput sgr0; tput colors; COLUMNS=99 tput cols; clear",
    "\u001b[31m\u001b[48;5;200m\u001b[2;3H\u001b(B\u001b[m256\n99\n\u001b[H\u001b[2J\u001b[3J",
  ],
  [
    "tput and stty need a terminal",
    "tput bold; echo $?; stty size",
    {
      stdout: "2\n",
      stderr: "tput: No value for $TERM and no -T specified\nstty: 'standard input': Inappropriate ioctl for device\n",
      exitCode: 1,
    },
  ],
  [
    "pagers copy their input",
    "echo a > a; echo b | less -R a -; more a a",
    "a\nb\n::::::::::::::\na\n::::::::::::::\na\n::::::::::::::\na\n::::::::::::::\na\n",
  ],
  [
    "the programs that builtins hide",
    "env echo -e 'a\\101'; env printf '%q %d\\n' 'a b' 1x; ln -s /tmp l; cd l; env pwd; env pwd -L; env false",
    {
      stdout: "aA\n'a b' 1\n/tmp\n/home/user/l\n",
      stderr: "printf: ‘1x’: value not completely converted\n",
      exitCode: 1,
    },
  ],
  [
    "uuids are random or made from a name",
    "uuid -n 2 | sort -u | grep -cE '^[0-9a-f]{8}-[0-9a-f]{4}-4'; uuidgen -s -n @dns -N www.example.com",
    "2\n2ed6657d-e927-568b-95e1-2665a8aea6a2\n",
    { own: "uuid is memsh's command" },
  ],
  [
    "watch repeats until the output changes",
    "watch -tg -n .1 'echo x >> f; wc -l < f'",
    "1\n2\n",
    { own: "watch needs a terminal" },
  ],
  [
    "man prints a page from the option table",
    "man seq | grep -e '^NAME' -e 'seq -' -e --separator; man nope",
    {
      stdout: "NAME\n       seq - print the numbers from FIRST to LAST\n       -s, --separator=TEXT\n",
      stderr: "No manual entry for nope\n",
      exitCode: 16,
    },
    { own: "the wording is memsh's" },
  ],
  [
    "the shell reports a command that KILL ended",
    "timeout -s KILL .01 sleep 9",
    { stderr: "memsh: line 1:   101 Killed                  timeout -s KILL .01 sleep 9\n", exitCode: 137 },
    { own: "it prints a process id" },
  ],
  [
    "xargs tells a signal from a status",
    "echo | xargs sh -c 'exit 137'; echo $?; echo | xargs sh -c 'kill $$'",
    { stdout: "123\n", stderr: "xargs: sh: terminated by signal 15\n", exitCode: 125 },
  ],
  [
    "nproc shows nothing of the host",
    "nproc; OMP_NUM_THREADS=4 nproc --ignore=1",
    "1\n3\n",
    { own: "it describes the host" },
  ],
  [
    "sync checks its operands",
    "sync && sync nope",
    { stderr: "sync: error opening 'nope': No such file or directory\n", exitCode: 1 },
  ],
  [
    "env -S cannot expand itself for ever",
    "X='-S${X}' env -S '${X}'",
    { stderr: "env: too many nested -S options\n", exitCode: 125 },
    { own: "the limit is memsh's" },
  ],
]);
