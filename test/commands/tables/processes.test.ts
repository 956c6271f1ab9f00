import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  ["arch agrees with uname", '[ "$(arch)" = "$(uname -m)" ] && arch', "x86_64\n"],
  [
    "setsid and stdbuf run their command",
    "setsid -w sh -c 'exit 3'; echo $?; seq 2 | stdbuf -oL -e0 tr 1 x; stdbuf -oL nope; echo $?",
    { stdout: "3\nx\n2\n127\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "date prints weeks and centuries",
    "for d in 2021-01-03 2024-12-30; do date -d \"$d 5:06\" '+%C %g %G %V %U %W %u %w %k %l %P%t%%%n%q %j'; done",
    "20 20 2020 53 01 00 7 0  5  5 am\t%\n1 003\n20 25 2025 01 52 53 1 1  5  5 am\t%\n4 365\n",
  ],
  [
    "date pads and cuts",
    "date -d '2020-02-03 04:05:06.120' '+%_d|%-m|%05Y|%^b|%#Z|%10A|%3N|%:z|%::z'",
    " 3|2|02020|FEB|utc|    Monday|120|+00:00|+00:00:00\n",
  ],
  [
    "date reads months by name",
    `for d in 'Feb 3, 2020' '3 feb 2020' feb-03-2020 3-Feb-2020 '2020-02-03 10:00 EST DST' '2020-02-03 10:00 UTC+2' '2020-02-03 1.5 seconds ago'; do date -d "$d" '+%F %T.%1N'
     done`,
    "2020-02-03 00:00:00.0\n2020-02-03 00:00:00.0\n2020-02-03 00:00:00.0\n2020-02-03 00:00:00.0\n2020-02-03 14:00:00.0\n2020-02-03 08:00:00.0\n2020-02-02 23:59:58.5\n",
  ],
  [
    "date refuses to mix its sources",
    "date -d now -s now; date -d now word; date 99; echo $?",
    {
      stdout: "1\n",
      stderr:
        "date: the options to print and set the time may not be used together\nTry 'date --help' for more information.\ndate: the argument ‘word’ lacks a leading '+';\nwhen using an option to specify date(s), any non-option\nargument must be a format string beginning with '+'\nTry 'date --help' for more information.\ndate: invalid date ‘99’\n",
      exitCode: 0,
    },
  ],
  [
    "env -S reads quotes and escapes",
    "v=1 env -S 'printf <%s> \"a b\" c\\_d \\$ ${v} e\\tf #g'; echo",
    "<a b><c><d><$><1><e\tf>\n",
  ],
  [
    "env -S refuses what it cannot read",
    "for s in 'echo $v' 'echo \\q' 'echo \"a' 'echo \\'; do env -S \"$s\" 2>/dev/null; echo $?; done",
    "125\n125\n125\n125\n",
  ],
  [
    "env changes directory and signals",
    "env -C /tmp pwd; env -C none pwd; env -u a=b true; env --ignore-signal=INT --list-signal-handling true",
    {
      stdout: "/tmp\n",
      stderr:
        "env: cannot change directory to 'none': No such file or directory\nenv: cannot unset ‘a=b’: Invalid argument\nINT        ( 2): IGNORE\n",
      exitCode: 0,
    },
  ],
  [
    "env -v tells what it does",
    "env -v -i A=1 /usr/bin/true x",
    {
      stdout: "",
      stderr: "cleaning environ\nsetenv:   A=1\nexecuting: /usr/bin/true\n   arg[0]= ‘/usr/bin/true’\n   arg[1]= ‘x’\n",
      exitCode: 0,
    },
  ],
  [
    "ps prints chosen fields",
    "sleep 9 & sleep 0.1; ps -o user=,uid=,gid=,comm=,args= -p $! | xargs; ps -o ppid= -p $! | grep -cw $$; kill $!",
    "user 1000 1000 sleep sleep 9\n1\n",
  ],
  [
    "ps sorts, and selects by name",
    "sleep 8 & sleep 9 & sleep 0.1; ps -C sleep -o args --sort=-pid; ps -C none -o pid=; echo $?; kill %1 %2",
    "COMMAND\nsleep 9\nsleep 8\n1\n",
  ],
  [
    "ps has the usual headings",
    "for o in '' -f u ax; do ps $o | head -1 | xargs; done",
    "PID TTY TIME CMD\nUID PID PPID C STIME TTY TIME CMD\nUSER PID %CPU %MEM VSZ RSS TTY STAT START TIME COMMAND\nPID TTY STAT TIME COMMAND\n",
  ],
  [
    "lsof finds who has a file open",
    "exec 7> f; lsof -t -a -p $$ -d 7 | grep -cx $$; lsof -a -p $$ -d 7-8 | awk 'NR > 1 { print $4, $5, $NF }'",
    "1\n7w REG /home/user/f\n",
  ],
  [
    "xargs refuses what cannot fit or be read",
    "echo abcdefghijkl | xargs -s 10 echo; xargs -d ab < /dev/null; xargs -a none; echo $?",
    {
      stdout: "1\n",
      stderr:
        "xargs: argument line too long\nxargs: Invalid input delimiter specification ab: the delimiter must be either a single character or an escape sequence starting with \\.\nxargs: Cannot open input file ‘none’: No such file or directory\n",
      exitCode: 0,
    },
  ],
  [
    "xargs warns of options that clash",
    "seq 2 | xargs -n1 -L2; echo a | xargs -0 -E x echo -n",
    { stdout: "1 2\na\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  ["getopt quotes for tcsh", "getopt -s tcsh -o a: -- -a 'x y!' z", " -a 'x'\\ 'y'\\!'' -- 'z'\n"],
  [
    "tput reads capabilities from stdin",
    "printf 'bold\\nsetaf 1\\nsgr0\\n' | tput -T xterm -S | cat -v; echo; tput -T xterm none; echo $?",
    { stdout: "^[[1m^[[31m^[(B^[[m\n4\n", stderr: "tput: unknown terminfo capability 'none'\n", exitCode: 0 },
  ],
  [
    "make's functions of words",
    `cat > Makefile <<'E'
W = src/a.c  b.h c
all: 
@echo '$(patsubst %.c,%.o,$W)|$(strip $W)|$(findstring b.,$W)|$(word 2,$W)|$(wordlist 2,9,$W)|$(words $W)|$(lastword $W)'
E
make`,
    { stdout: "", stderr: "Makefile:3: *** missing separator.  Stop.\n", exitCode: 2 },
  ],
  [
    "make's functions of names",
    `cat > Makefile <<'E'
W = src/a.c b.h c
all: 
@echo '$(dir $W)|$(notdir $W)|$(suffix $W)|$(basename $W)|$(addprefix -,$W)|$(addsuffix !,c)|$(join a b,1)|$(abspath x/../y)|$(realpath Makefile none)|$(wildcard M*)'
E
make`,
    { stdout: "", stderr: "Makefile:3: *** missing separator.  Stop.\n", exitCode: 2 },
  ],
  [
    "make's functions of control",
    `cat > Makefile <<'E'
V = $(W)
all: ; @echo '$(or ,a,b)|$(and a,,c)|$(value V)|$(flavor V)|$(origin V)|$(origin HOME)|$(origin none)'
E
make`,
    "a||$(W)|recursive|file|environment|undefined\n",
  ],
  [
    "make writes and reads files",
    "printf '%s\\n' '$(file >f,one)' '$(file >>f,two)' 'all: ; @echo $(words $(file <f))' > Makefile; make; cat f",
    "2\none\ntwo\n",
  ],
  [
    "make warns and stops",
    "printf '%s\\n' '$(warning careful)' '$(error no more)' > Makefile; make; echo '$(word 0,a)' > Makefile; make",
    {
      stdout: "",
      stderr:
        "Makefile:1: careful\nMakefile:2: *** no more.  Stop.\nMakefile:1: *** first argument to 'word' function must be greater than 0.  Stop.\n",
      exitCode: 2,
    },
  ],
  [
    "make undefines, and drops its built-in variables",
    "printf '%s\\n' 'V = 1' 'undefine V' 'all: ; @echo \"[$V][$(CC)]\"' > Makefile; make; make -R",
    "[][cc]\n[][]\n",
  ],
  [
    "make -t touches, and --trace explains",
    `printf 'out: in\\n\\tcp in out\\n' > Makefile; touch in; make -t; wc -c < out; touch -d 2001-01-01 out
     make --trace`,
    "touch out\n0\nMakefile:2: update target 'out' due to: in\ncp in out\n",
  ],
  [
    "make deletes a half-made target when told to",
    "printf '.DELETE_ON_ERROR:\\nout:\\n\\t@touch out; false\\n' > Makefile; make; ls",
    {
      stdout: "Makefile\n",
      stderr: "make: *** [Makefile:3: out] Error 1\nmake: *** Deleting file 'out'\n",
      exitCode: 0,
    },
  ],
  [
    "make remakes an included file first",
    "printf 'all: ; @echo $V\\ninclude vars\\nvars: ; @echo V=made > $@\\n' > Makefile; make; make -C none",
    { stdout: "made\n", stderr: "make: *** none: No such file or directory.  Stop.\n", exitCode: 2 },
  ],
  [
    "npm names the project's directories",
    "echo '{}' > package.json; mkdir sub; cd sub; npm prefix; npm root",
    "/home/user\n/home/user/node_modules\n",
  ],
]);
