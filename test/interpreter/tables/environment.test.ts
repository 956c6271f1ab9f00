import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  ["cd goes home, and - goes back", "cd /tmp; cd; pwd; cd -; echo $OLDPWD", "/home/user\n/tmp\n/home/user\n"],
  [
    "cd needs HOME or OLDPWD",
    "cd -; unset HOME; cd; echo $?; cd ''; echo $?",
    { stdout: "1\n0\n", stderr: "memsh: line 1: cd: OLDPWD not set\nmemsh: line 1: cd: HOME not set\n", exitCode: 0 },
  ],
  [
    "cd names what is wrong",
    "touch f; mkdir -m 0 d; cd none; cd f; cd d; cd a b; cd none/..; echo $? $PWD",
    {
      stdout: "1 /home/user\n",
      stderr:
        "memsh: line 1: cd: none: No such file or directory\nmemsh: line 1: cd: f: Not a directory\nmemsh: line 1: cd: d: Permission denied\nmemsh: line 1: cd: too many arguments\nmemsh: line 1: cd: none/..: No such file or directory\n",
      exitCode: 0,
    },
  ],
  [
    "cd -P and set -P resolve links",
    "mkdir -p a/b; ln -s a/b l; cd -P l; pwd; cd ~/l; cd -P ..; pwd; set -P; cd ~/l; pwd",
    "/home/user/a/b\n/home/user/a\n/home/user/a/b\n",
  ],
  [
    "CDPATH prints where it led",
    "mkdir -p top/sub here; CDPATH=:$PWD/top; cd here; cd sub; cd ./sub",
    { stdout: "/home/user/top/sub\n", stderr: "memsh: line 1: cd: ./sub: No such file or directory\n", exitCode: 1 },
  ],
  ["cdable_vars", "shopt -s cdable_vars; place=/tmp; cd place; pwd", "/tmp\n/tmp\n"],
  ["pwd does not believe PWD", "PWD=/wrong; pwd; cd /tmp/./../tmp//; pwd", "/home/user\n/tmp\n"],
  [
    "a removed directory keeps its name",
    "mkdir d; cd d; rmdir ../d; pwd; touch f 2>/dev/null; echo $?; cd ..; pwd",
    "/home/user/d\n1\n/home/user\n",
  ],
  [
    "dirs has several forms",
    "pushd /tmp > /dev/null; pushd /usr > /dev/null; dirs -v; dirs -l; dirs -p; dirs +1; dirs -0; dirs -c; dirs",
    " 0  /usr\n 1  /tmp\n 2  ~\n/usr /tmp /home/user\n/usr\n/tmp\n~\n/tmp\n~\n/usr\n",
  ],
  [
    "pushd rotates",
    "pushd /tmp; pushd /usr; pushd +2; pushd -0; pwd",
    "/tmp ~\n/usr /tmp ~\n~ /usr /tmp\n/tmp ~ /usr\n/tmp\n",
  ],
  [
    "-n changes the stack alone",
    "pushd -n /tmp; pushd -n /usr; popd -n; pwd",
    "~ /tmp\n~ /usr /tmp\n~ /tmp\n/home/user\n",
  ],
  [
    "popd removes by position",
    "pushd /tmp; pushd /usr; pushd /; popd +1; popd -0; popd +0; pwd",
    "/tmp ~\n/usr /tmp ~\n/ /usr /tmp ~\n/ /tmp ~\n/ /tmp\n/tmp\n/tmp\n",
  ],
  [
    "the stack refuses what it lacks",
    "popd; pushd; pushd none; pushd /tmp; pushd +5; popd +5; dirs +5; echo $?",
    { stdout: "/tmp ~\n1\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "umask prints in three forms",
    "umask 027; umask; umask -S; umask -p; umask -pS",
    "0027\nu=rwx,g=rx,o=\numask 0027\numask -S u=rwx,g=rx,o=\n",
  ],
  ["umask takes symbolic changes", "umask g+w; umask; umask a-x,o=; umask; mkdir d; stat -c %a d", "0002\n0117\n660\n"],
  [
    "umask refuses bad modes",
    "umask 8; umask u=z; umask q+r; echo $?; umask",
    { stdout: "1\n0022\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "ulimit lowers a limit for a subshell",
    "ulimit -n 100; (ulimit -Sn 50; ulimit -n; ulimit -Hn); ulimit -n; ulimit -c 0; ulimit -c",
    "50\n100\n100\n0\n",
  ],
  [
    "a hard limit cannot rise",
    "ulimit -n 64; ulimit -n 65; ulimit -n x; echo $?; ulimit -Sn 32; ulimit -Sn hard; ulimit -n",
    {
      stdout: "1\n64\n",
      stderr:
        "memsh: line 1: ulimit: open files: cannot modify limit: Operation not permitted\nmemsh: line 1: ulimit: x: invalid number\n",
      exitCode: 0,
    },
  ],
  [
    "ulimit labels several limits",
    "ulimit -n 64 -c 0; ulimit -n -c; ulimit -a | grep 'open files'",
    "open files                          (-n) 64\ncore file size              (blocks, -c) 0\nopen files                          (-n) 64\n",
  ],
  [
    "history keeps what it is given",
    "history -s one; history -s two 2; history -s three; history; history -d 1; history 1; history -c; history",
    "    1  one\n    2  two 2\n    3  three\n    2  three\n",
  ],
  [
    "compgen filters and decorates words",
    "compgen -W 'apple apricot fig' -X '*cot' -P '<' -S '>' a; compgen -W 'a b' -X '!b'; compgen -W a z; echo $?",
    "<apple>\nb\n1\n",
  ],
  [
    "compgen lists files and directories",
    "mkdir dir; touch doc dir/in; compgen -f d | sort; compgen -d; compgen -f dir/; compgen -G 'do*'",
    "dir\ndoc\ndir\ndir/in\ndoc\n",
  ],
  [
    "compgen lists the shell's names",
    "zv=1; export zx=1; za=(); alias zl=x; compgen -v z; compgen -e z; compgen -A arrayvar z; compgen -a; compgen -k fu; compgen -b ec",
    "za\nzv\nzx\nzx\nza\nzl\nfunction\necho\n",
  ],
  [
    "compgen lists options, signals and users",
    "compgen -A setopt err; compgen -A shopt null; compgen -A signal SIGUS; compgen -u ro; compgen -c unali",
    "errexit\nerrtrace\nnullglob\nSIGUSR1\nSIGUSR2\nroot\nunalias\n",
  ],
  ["compgen calls a function", 'f() { COMPREPLY=("$2-a" "$2-b"); }; compgen -F f w 2>/dev/null', "w-a\nw-b\n"],
  [
    "compgen falls back on directories",
    "mkdir dir; compgen -W x -o dirnames d; compgen -W dx -o plusdirs d; compgen -o default d",
    "dir\ndx\ndir\ndir\n",
  ],
  [
    "complete prints and removes specifications",
    `complete -o nospace -W 'a b' -f tool; complete -p tool; complete -F fn tool; complete -p
     complete -r tool; complete -p tool`,
    {
      stdout: "complete -o nospace -f -W 'a b' tool\ncomplete -F fn tool\n",
      stderr: "memsh: line 2: complete: tool: no completion specification\n",
      exitCode: 1,
    },
  ],
  [
    "compopt changes a specification",
    `complete -W a tool; compopt -o filenames tool; complete -p tool; compopt +o filenames tool
     complete -p tool; compopt none`,
    {
      stdout: "complete -o filenames -W 'a' tool\ncomplete -W 'a' tool\n",
      stderr: "memsh: line 2: compopt: none: no completion specification\n",
      exitCode: 1,
    },
  ],
  [
    "a builtin refuses an unknown option with status 2",
    "for b in cd pwd read type hash alias unalias export unset trap wait umask mapfile command shopt jobs; do $b -Y 2>/dev/null; printf $?; done; echo",
    "2222222222222222\n",
  ],
  [
    "history writes and reads a file",
    "history -s one; history -s two; history -w h; cat h; history -c; history -r h; history; history -d 9",
    {
      stdout: "one\ntwo\n    1  one\n    2  two\n",
      stderr: "memsh: line 1: history: 9: history position out of range\n",
      exitCode: 1,
    },
  ],
  ["compgen runs a command", "compgen -C 'echo ran' w 2>/dev/null", "ran compgen w \n"],
  [
    "compgen lists builtins that are on or off",
    "enable -n pwd; compgen -A disabled; compgen -A enabled p; compgen -g us",
    "pwd\npopd\nprintf\npushd\nuser\n",
  ],
  [
    "compopt prints a specification's options",
    "complete -o nospace -W a tool; compopt tool",
    "compopt +o bashdefault +o default +o dirnames +o filenames +o noquote +o nosort -o nospace +o plusdirs tool\n",
  ],
]);
