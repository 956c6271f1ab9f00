import { scripts } from "../../support/run.js";

scripts([
  [
    "cp explains what is wrong with its operands",
    "touch a b; mkdir d; cp a; cp a b c; cp -t a b; cp -T a b d; cp a no/; cp a b/; cp d x; cp -r d a; cp -T a d",
    {
      stdout: "",
      stderr:
        "cp: missing destination file operand after 'a'\nTry 'cp --help' for more information.\ncp: target 'c': No such file or directory\ncp: target directory 'a': Not a directory\ncp: extra operand 'd'\nTry 'cp --help' for more information.\ncp: cannot create regular file 'no/': Not a directory\ncp: cannot stat 'b/': Not a directory\ncp: -r not specified; omitting directory 'd'\ncp: cannot overwrite non-directory 'a' with directory 'd'\ncp: cannot overwrite directory 'd' with non-directory\n",
      exitCode: 1,
    },
  ],
  [
    "cp never copies a file onto itself",
    "echo a > a; ln -s a l; ln a h; cp a a; cp a l; cp -P l a; cp a h; cp -r . .; cat a",
    {
      stdout: "a\n",
      stderr:
        "cp: 'a' and 'a' are the same file\ncp: 'a' and 'l' are the same file\ncp: 'l' and 'a' are the same file\ncp: 'a' and 'h' are the same file\ncp: '.' and './.' are the same file\n",
      exitCode: 0,
    },
  ],
  [
    "cp -r copies contents with a final dot",
    "mkdir -p s/d t; echo a > s/d/.f; cp -rv s/. t; cp -rT s u; cp -r s t; find t u | sort",
    "'s/./d' -> 't/./d'\n's/./d/.f' -> 't/./d/.f'\nt\nt/d\nt/d/.f\nt/s\nt/s/d\nt/s/d/.f\nu\nu/d\nu/d/.f\n",
  ],
  [
    "cp -r into itself ends",
    "mkdir d; touch d/f; cp -r d d/e; ls d d/e",
    { stdout: "d:\ne\nf\n\nd/e:\nf\n", stderr: "cp: cannot copy a directory, 'd', into itself, 'd/e'\n", exitCode: 0 },
  ],
  [
    "cp keeps the destination's mode unless told",
    "touch a b; chmod 777 a; touch -d @5 a; cp a b; cp a c; cp -p a p; cp --no-preserve=mode a n; stat -c '%n %a' b c p n; stat -c %Y p",
    "b 644\nc 755\np 777\nn 644\n5\n",
  ],
  [
    "cp -a keeps links, modes and times",
    "mkdir s; echo a > s/f; ln s/f s/h; ln -s f s/l; mkfifo s/p; touch -d @7 s; chmod 555 s; cp -a s t; stat -c '%n %h %A' t/*; stat -c '%a %Y' t; chmod 755 s t",
    "t/f 2 -rw-r--r--\nt/h 2 -rw-r--r--\nt/l 1 lrwxrwxrwx\nt/p 1 prw-r--r--\n555 7\n",
  ],
  [
    "cp follows links as the options say",
    "mkdir s; echo a > s/f; ln -s f s/l; ln -s s k; cp s/l a; cp -r k b; cp -rH k c; cp -rL k d; stat -c '%n %F' a b c/l d/l",
    "a regular file\nb symbolic link\nc/l symbolic link\nd/l regular file\n",
  ],
  [
    "cp -L stops at a cycle",
    "mkdir s; ln -s . s/l; cp -rL s t",
    { stdout: "", stderr: "cp: cannot copy cyclic symbolic link 's/l'\n", exitCode: 1 },
  ],
  [
    "cp -n, -u and -i keep what is there",
    "echo old > a; echo new > b; touch -d @1 a; cp -n a b; cp -u a b; echo n | cp -i a b; cat b; cp -uv b a",
    { stdout: "new\n'b' -> 'a'\n", stderr: "cp: overwrite 'b'? ", exitCode: 0 },
  ],
  [
    "cp -f replaces a read-only file",
    "echo a > a; touch b; chmod 444 b; cp a b; cp -fv a b; cat b",
    {
      stdout: "'a' -> 'b'\nremoved 'b'\na\n",
      stderr: "cp: cannot create regular file 'b': Permission denied\n",
      exitCode: 0,
    },
  ],
  [
    "cp does not write through a dangling link",
    "touch a; ln -s no l; cp a l; cp --remove-destination a l; stat -c %F l",
    { stdout: "regular empty file\n", stderr: "cp: not writing through dangling symlink 'l'\n", exitCode: 0 },
  ],
  [
    "cp makes links in place of copies",
    "mkdir d; touch a; cp -l a b; cp -s a c; cp -s a d/; cp -l c e; stat -c '%N %h' a c e",
    {
      stdout: "'a' 3\n'c' -> 'a' 1\n'e' 3\n",
      stderr: "cp: d/a: can make relative symbolic links only in current directory\n",
      exitCode: 0,
    },
  ],
  [
    "cp --parents repeats the path",
    "mkdir -p a/b t; touch a/b/f; cp -v --parents a/b/f t; cp --parents a/b/f x",
    {
      stdout: "a -> t/a\na/b -> t/a/b\n'a/b/f' -> 't/a/b/f'\n",
      stderr: "cp: with --parents, the destination must be a directory\nTry 'cp --help' for more information.\n",
      exitCode: 1,
    },
  ],
  [
    "cp does not lose one source to another",
    "mkdir a b t; echo a > a/f; echo b > b/f; cp a/f b/f a/f t; cat t/f",
    {
      stdout: "a\n",
      stderr:
        "cp: will not overwrite just-created 't/f' with 'b/f'\ncp: warning: source file 'a/f' specified more than once\n",
      exitCode: 0,
    },
  ],
  [
    "backups are simple or numbered",
    "touch a b; cp -bv a b; cp -v --backup=t a b; cp -bv a b; mv -vS .old b a; cp -bf a a; ln -sbv x a; ls",
    "'a' -> 'b' (backup: 'b~')\n'a' -> 'b' (backup: 'b.~1~')\n'a' -> 'b' (backup: 'b.~2~')\nrenamed 'b' -> 'a' (backup: 'a.old')\n'a~' ~ 'a' -> 'x'\na\na.old\na~\nb.~1~\nb.~2~\nb~\n",
  ],
  [
    "mv renames and moves",
    "mkdir d e; touch a b; mv -v a c; mv -vt d b c; mv d e; mv -T e/d f; find . | sort",
    "renamed 'a' -> 'c'\nrenamed 'b' -> 'd/b'\nrenamed 'c' -> 'd/c'\n.\n./e\n./f\n./f/b\n./f/c\n",
  ],
  [
    "mv refuses what would lose data",
    "mkdir -p d/e k/d/x; touch a; ln a h; ln -s a l; mv a h; mv l a; mv d d/e; mv d a; mv d k; mv -T a k; mv no x; mv a no/",
    {
      stdout: "",
      stderr:
        "mv: 'a' and 'h' are the same file\nmv: 'l' and 'a' are the same file\nmv: cannot move 'd' to a subdirectory of itself, 'd/e/d'\nmv: cannot overwrite non-directory 'a' with directory 'd'\nmv: cannot move 'd' to 'k/d': Directory not empty\nmv: cannot overwrite directory 'k' with non-directory\nmv: cannot stat 'no': No such file or directory\nmv: cannot move 'a' to 'no/': Not a directory\n",
      exitCode: 1,
    },
  ],
  [
    "mv obeys the last of -f, -i and -n",
    "echo a > a; echo b > b; mv -fn a b; echo n | mv -i a b; cat b; mv -nf a b; cat b",
    { stdout: "b\na\n", stderr: "mv: overwrite 'b'? ", exitCode: 0 },
  ],
  ["mv takes the shell's directory along", "mkdir d; cd d; mv ../d ../e; touch f; ls ../e", "f\n"],
  ["ln -n replaces a link to a directory", "mkdir a b; ln -s a l; ln -sf b l; ln -sfn b l; readlink l a/b", "b\nb\n"],
  [
    "ln -r spells the target from the link",
    "mkdir -p a/b c; ln -srv a/b/f c/l; ln -sr c a/b; readlink a/b/c",
    "'c/l' -> '../a/b/f'\n../../c\n",
  ],
  [
    "ln reports its failures",
    "touch a h; mkdir d; ln a h; ln -f a a; ln -sf a a; ln no x; ln d x; ln a no/x; ln -sfT a d; ln -r a x; ln a",
    {
      stdout: "",
      stderr:
        "ln: failed to create hard link 'h': File exists\nln: 'a' and 'a' are the same file\nln: 'a' and 'a' are the same file\nln: failed to access 'no': No such file or directory\nln: d: hard link not allowed for directory\nln: failed to create hard link 'no/x' => 'a': No such file or directory\nln: d: cannot overwrite directory\nln: cannot do --relative without --symbolic\nln: failed to create hard link './a': File exists\n",
      exitCode: 1,
    },
  ],
  [
    "install makes directories and sets modes",
    "echo a > a; umask 077; install -Dv a p/q/b; install -v -m 640 a p/q; install -v a p/q; install -dm 700 x/y; stat -c '%n %a' p p/q/* x x/y",
    "install: creating directory 'p'\ninstall: creating directory 'p/q'\n'a' -> 'p/q/b'\n'a' -> 'p/q/a'\nremoved 'p/q/a'\n'a' -> 'p/q/a'\np 755\np/q/a 755\np/q/b 755\nx 755\nx/y 700\n",
  ],
  [
    "install -C leaves an equal file alone",
    "echo a > a; install a b; install -Cv a b; install -Cvm 600 a b; install . c",
    { stdout: "removed 'b'\n'a' -> 'b'\n", stderr: "install: omitting directory '.'\n", exitCode: 1 },
  ],
]);
