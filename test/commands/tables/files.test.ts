import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  [
    "stat prints owners, links and devices",
    "touch f; ln f g; stat -c '%U %G %u %g %h %B %F %A %f' f; stat -c '%t:%T %Hr,%Lr %F' /dev/null",
    "user user 1000 1000 2 512 regular empty file -rw-r--r-- 81a4\n1:3 1,3 character special file\n",
  ],
  [
    "stat prints times",
    "touch -d '2020-01-02 03:04:05.123456789' f; stat -c '%x|%y|%X|%.3Y' f",
    "2020-01-02 03:04:05.123456789 +0000|2020-01-02 03:04:05.123456789 +0000|1577934245|1577934245.123\n",
  ],
  [
    "stat pads, and reads escapes with --printf",
    "echo abc > f; ln -s f l; stat --printf '[%5s][%-4a][%04a]\\t%N%%\\n' f l; stat -Lc %s l",
    "[    4][644 ][0644]\t'f'%\n[    1][777 ][0777]\t'l' -> 'f'%\n4\n",
  ],
  [
    "stat's terse forms have every field",
    "touch f; stat -t f | wc -w; stat -tf . | wc -w; stat -fc %l .; stat f | cut -d: -f1 | xargs",
    "16\n11\n255\nFile Size Device Access Access Modify Change Birth\n",
  ],
  [
    "install sets modes and makes directories",
    `echo a > f; install -Dm 640 -o user -g user f a/b/g; install -d -m 700 x/y; install -vt x f
     stat -c '%a %n' a/b/g x x/y x/f`,
    "'f' -> 'x/f'\n640 a/b/g\n755 x\n700 x/y\n755 x/f\n",
  ],
  [
    "install refuses what it cannot do",
    "touch f; install -o root f g; install -o stranger f h; install -dt x y; echo $?",
    { stdout: "1\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  ["fallocate sets a size", "fallocate -l 2K f; echo abc > g; fallocate -l 2 g; stat -c %s f g", "2048\n4\n"],
  [
    "file knows archives",
    `echo a > f; zip -q0 z f; bzip2 -k f; xz -k f; zstd -q f; tar cf t f; file z.zip f.bz2 t
     file -b --mime-type f.xz f.zst z.zip`,
    "z.zip: Zip archive data, at least v1.0 to extract, compression method=store\nf.bz2: bzip2 compressed data, block size = 900k\nt:     POSIX tar archive (GNU)\napplication/x-xz\napplication/zstd\napplication/zip\n",
  ],
  [
    "file knows images",
    `printf 'GIF89a\\x20\\0\\x10\\0\\0\\0\\0' > g; printf '\\x89PNG\\r\\n\\x1a\\n\\0\\0\\0\\rIHDR\\0\\0\\0\\2\\0\\0\\0\\3\\x08\\6\\0\\0\\0' > p
     printf '\\xff\\xd8\\xff\\xe0\\0\\x10JFIF\\0\\1\\1\\0\\0\\1\\0\\1\\0\\0' > j; file g p j`,
    "g: GIF image data, version 89a, 32 x 16\np: PNG image data, 2 x 3, 8-bit/color RGBA, non-interlaced\nj: JPEG image data, JFIF standard 1.01, aspect ratio, density 1x1, segment length 16\n",
  ],
  [
    "file knows a database",
    "sqlite3 db 'CREATE TABLE t(a)'; file db | cut -d, -f1; file -b --mime-type db",
    "db: SQLite 3.x database\napplication/vnd.sqlite3\n",
  ],
  [
    "find -printf prints owners and times",
    "touch -d '2020-01-02 03:04:05' f; find f -printf '%u %g %U %G %n %M|%t|%a|%TY-%Tm %AH %T+\\n'",
    "user user 1000 1000 1 -rw-r--r--|Thu Jan  2 03:04:05.0000000000 2020|Thu Jan  2 03:04:05.0000000000 2020|2020-01 03 2020-01-02+03:04:05.0000000000\n",
  ],
  [
    "find -printf follows links for %Y",
    "mkdir d; ln -s d good; ln -s none bad; ln -s loop loop; find good bad loop -printf '%y%Y %l %H %d\\n'",
    "ld d good 0\nlN none bad 0\nlL loop loop 0\n",
  ],
  [
    "find -ls",
    "echo a > f; touch -d 2020-01-02 f; find f -ls | cut -c18-",
    "-rw-r--r--   1 user     user            2 Jan  2  2020 f\n",
  ],
  [
    "find by owner and links",
    `touch f; ln f g; touch h; find . -type f -user user -group 1000 -uid +5 -links 2 | sort
     find . -nouser -o -nogroup -o -gid 0; find . -user stranger`,
    { stdout: "./f\n./g\n", stderr: "find: ‘stranger’ is not the name of a known user\n", exitCode: 1 },
  ],
  [
    "find by a date",
    `touch -d 2019-06-01 old; touch -d 2021-06-01 new; find old new -newermt 2020-01-01
     find old new ! -newerat 2020-01-01; find . -newermt never`,
    {
      stdout: "new\nold\n",
      stderr: "find: I cannot figure out how to interpret ‘never’ as a date or time\n",
      exitCode: 1,
    },
  ],
  [
    "find refuses bad lists of types",
    "find . -type f,; find . -type f,f; find . -type fd; find . -type q; echo $?",
    {
      stdout: "1\n",
      stderr:
        "find: Last file type in list argument to -type is missing, i.e., list is ending on: ','\nfind: Duplicate file type 'f' in the argument list to -type.\nfind: Must separate multiple arguments to -type using: ','\nfind: Unknown argument to -type: q\n",
      exitCode: 0,
    },
  ],
  [
    "find -follow and -xtype",
    "mkdir d; touch d/f; ln -s d l; ln -s none x; find l -follow; find . -xtype l",
    "l\nl/f\n./x\n",
  ],
  [
    "rm -d removes only empty directories",
    "mkdir a b; touch b/f; rm -dv a b; ls",
    { stdout: "removed directory 'a'\nb\n", stderr: "rm: cannot remove 'b': Directory not empty\n", exitCode: 0 },
  ],
  [
    "a loop of links is met once",
    "mkdir d; ln -s . d/l; grep -R x d; echo $?; find -L d; echo $?",
    {
      stdout: "1\nd\n1\n",
      stderr:
        "grep: d/l: warning: recursive directory loop\nfind: File system loop detected; ‘d/l’ is part of the same file system loop as ‘d’.\n",
      exitCode: 0,
    },
  ],
  [
    "cp reports links that it cannot make",
    "touch f; cp -l f none/g; cp -s f none/g; mkdir -m 500 d; cp f d; echo $?",
    { stdout: "1\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "cp will not overwrite its source with a backup",
    "touch f f~; cp -b f~ f; cp -bn f g 2>/dev/null; echo $?",
    { stdout: "1\n", stderr: "cp: backing up 'f' might destroy source;  'f~' not copied\n", exitCode: 0 },
  ],
  [
    "tree stops at a large or locked directory",
    "mkdir -p t/big t/shut; touch t/big/{a,b,c}; chmod 0 t/shut; tree --filelimit 2 --noreport t",
    {
      stdout: "t\n├── big  [3 entries exceeds filelimit, not opening dir]\n└── shut  [error opening dir]\n",
      stderr: "",
      exitCode: 2,
    },
  ],
  [
    "tree sorts by time",
    "mkdir t; touch -d 2001-01-01 t/b; touch -d 2002-01-01 t/a; tree -ti --noreport t",
    "t\nb\na\n",
  ],
  [
    "rsync takes lists from files",
    `mkdir -p s/a/b; touch s/{x,y.o} s/a/b/{z,w}; echo '*.o' > skip; echo a/b/z > only
     rsync -a --exclude-from=skip s/ p; rsync -a --files-from=only s q; find p q -type f | sort`,
    "p/a/b/w\np/a/b/z\np/x\nq/a/b/z\n",
  ],
  [
    "rsync includes a whole subtree",
    "mkdir -p s/{a/b,c}; touch s/{a/b/f,c/g}; rsync -r --include='/a/***' --exclude='*' s/ t; find t",
    "t\nt/a\nt/a/b\nt/a/b/f\n",
  ],
  [
    "rsync skips what it was not asked to copy",
    "mkdir s; touch s/f; ln -s f s/l; rsync s t; rsync -r s/ t; ls t",
    'skipping directory s\nskipping non-regular file "l"\nf\n',
  ],
  [
    "rsync replaces one kind of file with another",
    "mkdir -p s/a t/b/c; touch s/b t/a; rsync -a --delete s/ t; ls -F t",
    "a/\nb\n",
  ],
  [
    "diff compares kinds of file and links",
    "mkdir -p a/x b; echo 1 > b/x; ln -s p a/l; ln -s q b/l; diff -r --no-dereference a b",
    {
      stdout: "Symbolic links a/l and b/l differ\nFile a/x is a directory while file b/x is a regular file\n",
      stderr: "",
      exitCode: 1,
    },
  ],
  [
    "diff -y lines tabs up",
    "printf 'a\\tb\\nsame\\n' > x; printf 'a\\tc\\nsame\\nnew\\n' > y; diff -y -W 40 x y; diff -yt -W 30 x y",
    {
      stdout:
        "a\tb\t   |\ta\tc\nsame\t\t\tsame\n\t\t   >\tnew\na       b     |  a       c\nsame             same\n              >  new\n",
      stderr: "",
      exitCode: 1,
    },
  ],
  [
    "patch saves a context reject",
    `printf 'a\\nb\\n' > x; printf 'a\\nc\\n' > y; diff -c --label x --label y x y > p; echo other > x; patch x p
     cat x.rej`,
    "patching file x\nHunk #1 FAILED at 1.\n1 out of 1 hunk FAILED -- saving rejects to file x.rej\n*** x\n--- y\n***************\n*** 1,2 ****\n  a\n! b\n--- 1,2 ----\n  a\n! c\n",
  ],
  [
    "patch and a read-only file",
    "echo a > x; echo b > y; diff -u x y > p; chmod 444 x; patch --read-only=fail x p; patch x p; cat x",
    "File x is read-only; refusing to patch\n1 out of 1 hunk ignored -- saving rejects to file x.rej\nFile x is read-only; trying to patch anyway\npatching file x\nb\n",
  ],
]);
