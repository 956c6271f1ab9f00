import { scripts } from "../../support/run.js";

scripts([
  [
    "operators bind as in GNU",
    "touch a b c; find . -name a -o -name b -print; find . \\( -name a -or -name b \\) ! -name a; find . -name a -print , -name a -printf 'x\\n'",
    "./b\n./b\n./a\nx\n",
  ],
  [
    "-prune and depths",
    "mkdir -p a/b/c n/m; find . -name n -prune -o -mindepth 1 -print | sort; find a -maxdepth 1 -depth; find a/ -mindepth 2",
    "./a\n./a/b\n./a/b/c\na/b\na\na/b/c\n",
  ],
  ["-quit ends the search at once", "mkdir -p a/b; find a . -print -quit -print; find a -quit", "a\n"],
  [
    "types and links",
    "mkdir d; touch d/f; ln -s d l; ln -s no x; find . -type l,f | sort; find . -xtype l; find -L . -type f | sort; find -H l -name f; find . -lname 'n*'",
    "./d/f\n./l\n./x\n./x\n./d/f\n./l/f\nl/f\n./x\n",
  ],
  [
    "-size rounds up to its unit",
    "touch e; truncate -s 1 a; truncate -s 1025 b; for s in -1k 1k +1k 3 1025c; do find . -type f -size $s; done; find . -empty",
    "./e\n./a\n./b\n./b\n./b\n./e\n",
  ],
  [
    "-perm",
    "touch a b; chmod 640 a; chmod 755 b; for p in 640 -u+x /o=rw -g=r,u=x; do find . -type f -perm $p; done; find . -type f -executable",
    "./a\n./b\n./b\n./b\n./b\n",
  ],
  [
    "ages",
    "touch -d '50 hours ago' old; touch new; for t in '-mtime 2' '-mtime +1' '-mtime +2' '-mtime -1' '-mmin +60' '-mmin -5' '-newer old' '! -newermt yesterday' '-daystart -mtime 0'; do echo $t: $(find . -type f $t); done",
    "-mtime 2: ./old\n-mtime +1: ./old\n-mtime +2:\n-mtime -1: ./new\n-mmin +60: ./old\n-mmin -5: ./new\n-newer old: ./new\n! -newermt yesterday: ./old\n-daystart -mtime 0: ./new\n",
  ],
  [
    "the default dot matches no newline",
    "touch $'a\\nb'; find . -regex ./a.b; find . -regextype findutils-default -regex ./a.b",
    "./a\nb\n",
  ],
  [
    "-regex matches the whole path",
    "touch a.js b.TS; find . -regex 'a.js'; find . -regex '.*\\.\\(js\\|c\\)'; find . -regextype posix-extended -iregex '.*\\.(ts|c)'; find . -ipath './B*'",
    "./a.js\n./b.TS\n./b.TS\n",
  ],
  [
    "-exec runs once a file or once for all",
    "mkdir d; touch d/a; find d -exec echo '<{}>' \\; ; find d -exec echo x {} +; find d -exec test -f {} \\; -print; find d -exec false {} +; echo $?; find d -name a -exec zz \\;",
    { stdout: "<d>\n<d/a>\nx d d/a\nd/a\n1\n", stderr: "find: ‘zz’: No such file or directory\n", exitCode: 0 },
  ],
  [
    "-execdir runs in each directory",
    "mkdir -p d/e; touch d/e/a; find d -execdir sh -c 'echo $PWD $1' _ {} \\; ; find d -execdir echo {} +",
    "/home/user ./d\n/home/user/d ./e\n/home/user/d/e ./a\n./d\n./e\n./a\n",
  ],
  [
    "-ok asks",
    "touch a; echo y | find a -ok echo {} \\; ; echo n | find a -ok echo {} \\;",
    { stdout: "a\n", stderr: "< echo ... a > ? < echo ... a > ? ", exitCode: 0 },
  ],
  [
    "-delete goes depth first",
    "mkdir -p d/e k; touch d/e/f k/x; find d -delete; find . -name k -delete; find . -delete; ls",
    { stdout: "", stderr: "find: cannot delete ‘./k’: Directory not empty\n", exitCode: 0 },
  ],
  [
    "-printf",
    "mkdir d; echo a > d/f; ln -s f d/l; touch -hd '2001-02-03 04:05:06.5' d/*; find d/ -mindepth 1 -printf '%p %P %h %-3f| %y%Y %3s %#m %M %l %d %u %TF %T@ %T+\\t%%\\101\\n' | sort",
    "d/f f d f  | ff   2 0644 -rw-r--r--  1 user 2001-02-03 981173106.5000000000 2001-02-03+04:05:06.5000000000\t%A\nd/l l d l  | lf   1 0777 lrwxrwxrwx f 1 user 2001-02-03 981173106.5000000000 2001-02-03+04:05:06.5000000000\t%A\n",
  ],
  [
    "-fprint and -files0-from",
    "touch a b; printf 'b\\0a\\0' | find -files0-from - -fprint0 o -fprintf p '%f;'; cat o p",
    "b\u0000a\u0000b;a;",
  ],
  [
    "a loop of links is reported",
    "mkdir d; ln -s . d/a; find -L d; ln -s o o; ln -s no x; find -L o x",
    {
      stdout: "d\nx\n",
      stderr:
        "find: File system loop detected; ‘d/a’ is part of the same file system loop as ‘d’.\nfind: ‘o’: Too many levels of symbolic links\n",
      exitCode: 1,
    },
  ],
  [
    "bad expressions",
    "for e in -foo -name '-type x' '( -true' '-true )' -o '-true -o' '( )' '-size 1x' '-mtime x' '-perm 9' '-exec ls' '-maxdepth x' '-newer no' '-true x'; do find . $e; done; find no",
    {
      stdout: "",
      stderr:
        "find: unknown predicate `-foo'\nfind: missing argument to `-name'\nfind: Unknown argument to -type: x\nfind: invalid expression; I was expecting to find a ')' somewhere but did not see one.\nfind: you have too many ')'\nfind: invalid expression; you have used a binary operator '-o' with nothing before it.\nfind: expected an expression after '-o'\nfind: invalid expression; empty parentheses are not allowed.\nfind: invalid -size type `x'\nfind: invalid argument `x' to `-mtime'\nfind: invalid mode ‘9’\nfind: missing argument to `-exec'\nfind: Expected a positive decimal integer argument to -maxdepth, but got ‘x’\nfind: ‘no’: No such file or directory\nfind: paths must precede expression: `x'\nfind: ‘no’: No such file or directory\n",
      exitCode: 1,
    },
  ],
]);
