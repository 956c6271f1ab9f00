import { scripts } from "../support/run.js";

scripts([
  [
    "tar: ends quietly when its reader has gone",
    "head -c 300000 /dev/urandom > f; tar cz f | head -c1 | wc -c",
    "1\n",
    { own: "tar reports the death of its gzip" },
  ],
  [
    "gzip: replaces a file, keeping its mode and time",
    "seq 99 > f; chmod 640 f; touch -d 2020-01-02 f; gzip f; ls; mv f.gz g.gz; gunzip -k g; gunzip -N g.gz; stat -c '%n %a %Y %s' *",
    "f.gz\nf 640 1577923200 288\ng 640 1577923200 288\n",
  ],
  [
    "gzip: what it leaves alone",
    "mkdir d; echo > f; echo > f.gz; ln -s f l; for a in f d l f.gz no '-d f'; do gzip $a; echo $?; done",
    {
      stdout: "2\n2\n1\n0\n1\n2\n",
      stderr:
        "gzip: f.gz already exists;\tnot overwritten\ngzip: d is a directory -- ignored\ngzip: l: Too many levels of symbolic links\ngzip: f.gz already has .gz suffix -- unchanged\ngzip: no: No such file or directory\ngzip: f: unknown suffix -- ignored\n",
      exitCode: 0,
    },
  ],
  [
    "gzip: joined streams, padding and garbage",
    "echo a | gzip > a; cat a a | zcat; (cat a; head -c 9 /dev/zero) | zcat; (cat a; echo junk) | zcat; echo $?; echo plain | zcat -f; echo plain | zcat; head -c 15 a | zcat >/dev/null; echo $?",
    {
      stdout: "a\na\na\na\n2\nplain\n1\n",
      stderr:
        "\ngzip: stdin: decompression OK, trailing garbage ignored\n\ngzip: stdin: not in gzip format\n\ngzip: stdin: unexpected end of file\n",
      exitCode: 0,
    },
  ],
  [
    "gzip: damage loses nothing",
    "echo hello | gzip | head -c -8 > f.gz; printf 12345678 >> f.gz; gunzip f.gz 2>/dev/null; echo $?; ls",
    "1\nf.gz\n",
  ],
  [
    "gzip: listing and recursion",
    "mkdir -p d/e; echo a > d/a; : > d/e/b; gzip -rv d/a; gzip -r d; gzip -l d/a.gz; gzip -tv d/a.gz; gunzip -r d; find d -type f | sort",
    {
      stdout:
        "         compressed        uncompressed  ratio uncompressed_name\n                 24                   2 -100.0% d/a\nd/a\nd/e/b\n",
      stderr: "d/a:\t-100.0% -- replaced with d/a.gz\nd/a.gz:\t OK\n",
      exitCode: 0,
    },
  ],
  [
    "compressors: large and empty inputs",
    "seq 30000 > f; for c in gzip bzip2 xz; do $c -1 < f > p; cat p p | $c -d | cksum; $c < /dev/null | $c -d | wc -c; done",
    "1676395072 337788\n0\n1676395072 337788\n0\n1676395072 337788\n0\n",
  ],
  [
    "tar: the same bytes as GNU's",
    "mkdir -p d/e; echo a > d/a; ln d/a d/h; ln -s a d/l; mkfifo d/p; echo > d/$(printf 'n%.0s' {1..120}); tar c --sort=name --mtime=2020-01-02 d > t; cksum t; tar tvf t | cut -c1-70",
    "949990007 10240 t\ndrwxr-xr-x user/user         0 2020-01-02 00:00 d/\n-rw-r--r-- user/user         2 2020-01-02 00:00 d/a\ndrwxr-xr-x user/user         0 2020-01-02 00:00 d/e/\nhrw-r--r-- user/user         0 2020-01-02 00:00 d/h link to d/a\nlrwxrwxrwx user/user         0 2020-01-02 00:00 d/l -> a\n-rw-r--r-- user/user         1 2020-01-02 00:00 d/nnnnnnnnnnnnnnnnnnnn\nprw-r--r-- user/user         0 2020-01-02 00:00 d/p\n",
  ],
  [
    "tar: selects members",
    "mkdir -p d/e; touch d/a.c d/e/b.c d/e/b.h; tar cf t --sort=name d; tar tf t d/e/; tar tf t --wildcards '*.c' --exclude=e; tar tf t --no-anchored b.h; tar tf t '*.c' no; echo $?",
    {
      stdout: "d/e/\nd/e/b.c\nd/e/b.h\nd/a.c\nd/e/b.h\n2\n",
      stderr:
        "tar: Pattern matching characters used in file names\ntar: Use --wildcards to enable pattern matching, or --no-wildcards to suppress this warning\ntar: *.c: Not found in archive\ntar: no: Not found in archive\ntar: Exiting with failure status due to previous errors\n",
      exitCode: 0,
    },
  ],
  [
    "tar: exclusions when storing",
    "mkdir -p d/{.git,c,n}; touch d/{a,b.o,x~,c/T,c/y,n/z}; echo z > d/.gitignore; tar c --sort=name --exclude='*.o' --exclude-vcs --exclude-backups --exclude-tag=T --exclude-vcs-ignores d | tar t; tar cf t d --exclude=a; echo $?",
    {
      stdout: "d/\nd/a\nd/c/\nd/c/T\nd/n/\n2\n",
      stderr:
        "tar: The following options were used after any non-optional arguments in archive create or update mode.  These options are positional and affect only arguments that follow them.  Please, rearrange them properly.\ntar: --exclude ‘a’ has no effect\ntar: Exiting with failure status due to previous errors\n",
      exitCode: 0,
    },
  ],
  [
    "tar: changes names",
    "mkdir -p d/e o; echo a > d/e/f; tar czf t.tgz --transform 's,^,top/,;s/f$/\\U&/' -C d e; tar xvf t.tgz -C o --strip-components=1 --show-transformed; tar xf t.tgz --one-top-level; find o t -type f; tar xOf t.tgz",
    "e/\ne/F\no/e/F\nt/top/e/F\na\n",
  ],
  [
    "tar: modes and times",
    "mkdir d; echo > d/f; chmod 777 d/f; touch -d 2020-01-02 d/f d; chmod 555 d; tar cf t d; mkdir a b; tar xf t -C a; tar xpf t -C b; stat -c '%n %a %Y' [ab]/d [ab]/d/f; chmod -R u+w .; tar c --owner=x:7 --group=0 --mode=go= d/f | tar tv --full-time",
    "a/d 555 1577923200\nb/d 555 1577923200\na/d/f 755 1577923200\nb/d/f 777 1577923200\n-rwx------ x/root            1 2020-01-02 00:00:00 d/f\n",
  ],
  [
    "tar: files that exist",
    "echo old > f; tar cf t f; echo new > f; tar xkf t; tar xf t --skip-old-files; cat f; tar xf t; cat f",
    {
      stdout: "new\nold\n",
      stderr: "tar: f: Cannot open: File exists\ntar: Exiting with failure status due to previous errors\n",
      exitCode: 0,
    },
  ],
  [
    "tar: appends, updates, deletes and compares",
    "echo 1 > a; echo 2 > b; tar cf t a; tar rf t b; tar uf t a; tar cf u a; tar Af t u; tar tf t | xargs; tar --delete -f t a; tar tf t; chmod 600 b; tar df t; echo $?; wc -c t",
    "a b a\nb\nb: Mode differs\n1\n10240 t\n",
  ],
  [
    "tar: lists of names, commands and removal",
    "mkdir d; echo 1 > d/a; echo 2 > 'b c'; printf 'b c\\n-C d\\na\\n' | tar cf t -T -; tar xf t --to-command='echo $TAR_FILENAME $TAR_SIZE; cat'; tar cf u --remove-files d; ls",
    "b c 2\n2\na 2\n1\nb c\nt\nu\n",
  ],
  [
    "tar: other compressors",
    "echo a > f; tar caf t.tar.xz f; tar cjf u f; tar -I 'gzip -1' -cf v f; for t in t.tar.xz u v; do tar xOf $t; done; tar t < v",
    {
      stdout: "a\na\na\n",
      stderr: "tar: Archive is compressed. Use -z option\ntar: Error is not recoverable: exiting now\n",
      exitCode: 2,
    },
  ],
  [
    "tar: faults",
    "seq 999 > f; tar cf t f no; head -c 2000 t | tar t; tar tf f; tar tzf t; tar cf t; tar xf t -C no; tar cf t . 2>&1; echo $?",
    { stdout: "f\ntar: ./t: file is the archive; not dumped\n0\n", exitCode: 0 },
  ],
  [
    "tar: absolute names and ..",
    "mkdir -p d o; echo a > f; tar cf t ~/f; tar tf t; cd d; tar cPf ../u ../f; cd ../o; rm ../f; tar xf ../u 2>/dev/null; echo $?; ls ..",
    { stdout: "home/user/f\n2\nd\no\nt\nu\n", stderr: "tar: Removing leading `/' from member names\n", exitCode: 0 },
  ],
  [
    "zip: stores, lists and unpacks",
    "mkdir d; yes | head -99 > d/a; echo hi > b; ln -s b l; chmod 755 b; touch -hd '2020-01-02 03:04:05' d/a d b l; zip -ry z d b l; unzip -l z; unzip -t z; unzip -Z z b l; unzip z -d o; stat -c '%n %a %Y' o/b o/d",
    "  adding: d/ (stored 0%)\n  adding: d/a (deflated 96%)\n  adding: b (stored 0%)\n  adding: l (stored 0%)\nArchive:  z.zip\n  Length      Date    Time    Name\n---------  ---------- -----   ----\n        0  2020-01-02 03:04   d/\n      198  2020-01-02 03:04   d/a\n        3  2020-01-02 03:04   b\n        1  2020-01-02 03:04   l\n---------                     -------\n      202                     4 files\nArchive:  z.zip\n    testing: d/                       OK\n    testing: d/a                      OK\n    testing: b                        OK\n    testing: l                        OK\nNo errors detected in compressed data of z.zip.\n-rwxr-xr-x  3.0 unx        3 tx stor 20-Jan-02 03:04 b\nlrwxrwxrwx  3.0 unx        1 bx stor 20-Jan-02 03:04 l\nArchive:  z.zip\n   creating: o/d/\n  inflating: o/d/a                   \n extracting: o/b                     \n    linking: o/l                     -> b \nfinishing deferred symbolic links:\n  o/l                    -> b\no/b 755 1577934245\no/d 755 1577934245\n",
  ],
  [
    "zip: changes an archive",
    "echo 1 > a; echo 2 > b; echo 3 > c.o; zip z a b c.o -x '*.o'; zip -u z a; echo $?; zip -m z c.o a; zip -d z b; zip -sf z; zip -T z; zip z no; echo $?; unzip -Z1 z; ls",
    "  adding: a (stored 0%)\n  adding: b (stored 0%)\n12\nupdating: a (stored 0%)\n  adding: c.o (stored 0%)\ndeleting: b\nArchive contains:\n  a\n  c.o\nTotal 2 entries (4 bytes)\ntest of z.zip OK\n\tzip warning: name not matched: no\n\nzip error: Nothing to do! (z.zip)\n12\na\nc.o\nb\nz.zip\n",
  ],
  [
    "zip: names from stdin, and streams",
    "mkdir d; echo 1 > d/a; echo d/a | zip -j -@ z; echo data | zip -q s -; unzip -p s; zip -q - d/a > o.zip; unzip -c o; echo note | zip -qz z; unzip -z z",
    "  adding: a (stored 0%)\ndata\nArchive:  o.zip\n extracting: d/a                     \n1\n\nArchive:  z.zip\nnote\n",
  ],
  [
    "unzip: files that exist, and patterns",
    "echo 1 > a; echo 2 > b; zip -q z a b; echo x > a; unzip -q z; echo $?; unzip -n z; cat a; unzip -o z '[ab]' -x b; cat a; unzip -q z no; echo $?; unzip no; echo $?; unzip -q a 2>/dev/null; echo $?",
    {
      stdout: "1\nArchive:  z.zip\nx\nArchive:  z.zip\n extracting: a                       \n1\n11\n9\n9\n",
      exitCode: 0,
    },
  ],
]);
