import { scripts } from "../../support/run.js";

scripts([
  [
    "mkdir -p reports each directory that it makes",
    "mkdir -pv a/b/../c; mkdir -p a/b; find a | sort",
    "mkdir: created directory 'a'\nmkdir: created directory 'a/b'\nmkdir: created directory 'a/b/../c'\na\na/b\na/c\n",
  ],
  [
    "mkdir inherits the set-group-id bit",
    "mkdir -m g+s d; mkdir d/a; mkdir -m 700 d/b; stat -c %a d d/a d/b",
    "2777\n2755\n2700\n",
  ],
  [
    "mkdir -m sets only the last directory's mode",
    "umask 077; mkdir -pm g+rx a/b; mkdir -m 1777 t; stat -c %a a a/b t",
    "700\n777\n1777\n",
  ],
  [
    "mkdir -p names the part that is in the way",
    "touch f; ln -s no l; mkdir -p f/x f l/x; mkdir -m z y",
    {
      stdout: "",
      stderr:
        "mkdir: cannot create directory ‘f’: Not a directory\nmkdir: cannot create directory ‘f’: File exists\nmkdir: cannot create directory ‘l’: File exists\nmkdir: invalid mode ‘z’\n",
      exitCode: 1,
    },
  ],
  [
    "rmdir -p removes parents until one is not empty",
    "mkdir -p a/b/c a/d; rmdir -pv a/b/c; rmdir --ignore-fail-on-non-empty a; ln -s a l; rmdir l/",
    {
      stdout: "rmdir: removing directory, 'a/b/c'\nrmdir: removing directory, 'a/b'\nrmdir: removing directory, 'a'\n",
      stderr:
        "rmdir: failed to remove directory 'a': Directory not empty\nrmdir: failed to remove 'l/': Symbolic link not followed\n",
      exitCode: 1,
    },
  ],
  [
    "rm goes on after a bad operand",
    "mkdir d; touch f; rm no d f; ls",
    {
      stdout: "d\n",
      stderr: "rm: cannot remove 'no': No such file or directory\nrm: cannot remove 'd': Is a directory\n",
      exitCode: 0,
    },
  ],
  [
    "rm -rv removes children first",
    "mkdir -p d/e; touch d/e/f; rm -rv d",
    "removed 'd/e/f'\nremoved directory 'd/e'\nremoved directory 'd'\n",
  ],
  [
    "rm refuses dots and the root",
    "mkdir d; rm -r . d/..; rm -r /; ls",
    {
      stdout: "d\n",
      stderr:
        "rm: refusing to remove '.' or '..' directory: skipping '.'\nrm: refusing to remove '.' or '..' directory: skipping 'd/..'\nrm: it is dangerous to operate recursively on '/'\nrm: use --no-preserve-root to override this failsafe\n",
      exitCode: 0,
    },
  ],
  ["rm -f passes over what is missing", "touch f; rm -f no f/x; rm -f", ""],
  [
    "rm -i asks about each entry",
    "mkdir -p d/e; touch d/e/f; printf 'y\\ny\\nn\\nn\\nn\\n' | rm -ri d; find d; yes | rm -ri d; ls",
    {
      stdout: "d\nd/e\nd/e/f\n",
      stderr:
        "rm: descend into directory 'd'? rm: descend into directory 'd/e'? rm: remove regular empty file 'd/e/f'? rm: remove directory 'd/e'? rm: remove directory 'd'? rm: descend into directory 'd'? rm: descend into directory 'd/e'? rm: remove regular empty file 'd/e/f'? rm: remove directory 'd/e'? rm: remove directory 'd'? ",
      exitCode: 0,
    },
  ],
  [
    "rm -I asks once",
    "touch a b c d; echo n | rm -I a b c d; rm -I a b; ls",
    { stdout: "c\nd\n", stderr: "rm: remove 4 arguments? ", exitCode: 0 },
  ],
  [
    "rm reports only the cause when a directory is read-only",
    "mkdir -p d/e; touch d/e/f; chmod 500 d/e; rm -rf d; chmod 700 d/e",
    { stdout: "", stderr: "rm: cannot remove 'd/e/f': Permission denied\n", exitCode: 0 },
  ],
  [
    "rm removes an empty directory that it cannot read",
    "mkdir -p a b/c; chmod 0 a b; rm -rf a b; ls; chmod 700 b",
    { stdout: "b\n", stderr: "rm: cannot remove 'b': Permission denied\n", exitCode: 0 },
  ],
  ["rm does not follow a link to a directory", "mkdir d; touch d/f; ln -s d l; rm -r l; ls . d", ".:\nd\n\nd:\nf\n"],
  [
    "touch sets one time or both",
    "touch -d '2020-01-02 03:04:05.123456789' f; touch -a -t 9901020304.05 f; stat -c '%x|%y' f",
    "1999-01-02 03:04:05.000000000 +0000|2020-01-02 03:04:05.123456789 +0000\n",
  ],
  ["touch -d is relative to -r", "touch -d @1000 a; touch -r a -d '+1 hour' b; stat -c %Y b", "4600\n"],
  ["touch -h sets a link's own times", "touch -d @5 f; ln -s f l; touch -hd @9 l; stat -c %Y f l", "5\n9\n"],
  [
    "touch reports bad dates and places",
    "touch -c no; touch no/x; touch -h no; touch -d zz f; touch -t 13010000 f; touch",
    {
      stdout: "",
      stderr:
        "touch: cannot touch 'no/x': No such file or directory\ntouch: setting times of 'no': No such file or directory\ntouch: invalid date format ‘zz’\ntouch: invalid date format ‘13010000’\ntouch: missing file operand\nTry 'touch --help' for more information.\n",
      exitCode: 1,
    },
  ],
  [
    "chmod -v and -c describe changes",
    "touch f; chmod -v 644 f; chmod -c u+x,go= f; chmod -c 700 f; chmod -v 600 no",
    {
      stdout:
        "mode of 'f' retained as 0644 (rw-r--r--)\nmode of 'f' changed from 0644 (rw-r--r--) to 0700 (rwx------)\n'no' could not be accessed\n",
      stderr: "chmod: cannot access 'no': No such file or directory\n",
      exitCode: 1,
    },
  ],
  [
    "chmod takes a mode that looks like an option",
    "touch f; chmod 666 f; chmod -w f; chmod -r,+x -- f; stat -c %a f",
    { stdout: "133\n", stderr: "chmod: f: new permissions are r--rw-rw-, not r--r--r--\n", exitCode: 0 },
  ],
  [
    "chmod -R gives X to directories and skips links",
    "mkdir d; touch d/f x; ln -s ../x d/l; chmod -R go=,u=rwX d; stat -c '%n %a' d d/f x",
    "d 700\nd/f 600\nx 644\n",
  ],
  [
    "chmod copies a reference and refuses a bad mode",
    "touch a b; chmod 4751 a; chmod --reference=a b; stat -c %A b; chmod z a; chmod 644",
    {
      stdout: "-rwsr-x--x\n",
      stderr:
        "chmod: invalid mode: ‘z’\nTry 'chmod --help' for more information.\nchmod: missing operand after ‘644’\nTry 'chmod --help' for more information.\n",
      exitCode: 1,
    },
  ],
  [
    "chown and chgrp accept the present owner",
    "touch f; chown -v user:user f; chown -R 1000 .; chgrp -v user f; chown zz f; chgrp zz f",
    {
      stdout: "ownership of 'f' retained as user:user\ngroup of 'f' retained as user\n",
      stderr: "chown: invalid user: ‘zz’\nchgrp: invalid group: ‘zz’\n",
      exitCode: 1,
    },
  ],
  [
    "basename and dirname work on text alone",
    "basename a/b.c/ .c; basename -s .c -z x.c .c; basename /; dirname a//b/ c / //d",
    "b\nx\u0000.c\u0000/\na\n.\n/\n/\n",
  ],
  [
    "mktemp fills in the template",
    "cd \"$(mktemp -d)\"; stat -c %a . \"$(mktemp a.XXX.txt)\"; ls | tr -d '\\n' | wc -c; mktemp -up d --suffix=.x XXX | sed 's|/...|/|'",
    "700\n600\n9\nd/.x\n",
  ],
  [
    "mktemp refuses bad templates",
    "mktemp aXX; mktemp -p no; mktemp -t a/XXX; mktemp --suffix=a XXXb; mktemp -p . /XXX; mktemp -q no/XXX",
    {
      stdout: "",
      stderr:
        "mktemp: too few X's in template ‘aXX’\nmktemp: failed to create file via template ‘no/tmp.XXXXXXXXXX’: No such file or directory\nmktemp: invalid template, ‘a/XXX’, contains directory separator\nmktemp: with --suffix, template ‘XXXb’ must end in X\nmktemp: invalid template, ‘/XXX’; with --tmpdir, it may not be absolute\n",
      exitCode: 1,
    },
  ],
  [
    "mkfifo makes a pipe that works",
    "mkfifo -m 600 p; stat -c %A p; echo hi > p & cat p; mkfifo p",
    { stdout: "prw-------\nhi\n", stderr: "mkfifo: cannot create fifo 'p': File exists\n", exitCode: 1 },
  ],
  [
    "readlink resolves as far as each option allows",
    "mkdir -p d/e; ln -s d/e l; ln -s no x; ln -s o o; readlink l; readlink -f l/.. x; readlink -m x/y/.. o; readlink -ve x; readlink -vf x/y o",
    {
      stdout: "d/e\n/home/user/d\n/home/user/no\n/home/user/no\n/home/user/o\n",
      stderr:
        "readlink: x: No such file or directory\nreadlink: x/y: No such file or directory\nreadlink: o: Too many levels of symbolic links\n",
      exitCode: 1,
    },
  ],
  [
    "realpath prints relative and logical paths",
    "mkdir -p d/e; ln -s d/e l; touch f; realpath --relative-to=l f; realpath -L l/..; realpath -s l no/x no/.; realpath --relative-base=d l f; realpath f/ ''",
    {
      stdout: "../../f\n/home/user\n/home/user/l\n/home/user/no/x\ne\n/home/user/f\n",
      stderr:
        "realpath: no/.: No such file or directory\nrealpath: f/: Not a directory\nrealpath: '': No such file or directory\n",
      exitCode: 1,
    },
  ],
  [
    "truncate adjusts sizes",
    "for s in 10 +1K -34 '<900' '>950' /100 %512 -1M; do truncate -s \"$s\" f; stat -c %s f; done; truncate -cs 1 no; truncate -r f -s +3 g; ls; truncate -s x f",
    {
      stdout: "10\n1034\n1000\n900\n950\n900\n1024\n0\nf\ng\n",
      stderr: "truncate: Invalid number: ‘x’\n",
      exitCode: 1,
    },
  ],
  [
    "link and unlink make one call each",
    "echo a > f; link f g; link f g; unlink f; unlink .; cat g",
    {
      stdout: "a\n",
      stderr: "link: cannot create link 'g' to 'f': File exists\nunlink: cannot unlink '.': Is a directory\n",
      exitCode: 0,
    },
  ],
]);
