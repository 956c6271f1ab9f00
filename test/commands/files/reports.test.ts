import { scripts } from "../../support/run.js";

scripts([
  [
    "stat formats",
    "echo abc > f; ln -s f l; touch -d @1.5 f; stat -c '%N %F %-4s|%04a %A %f %U:%g %h %b %q' f l; stat -L --printf '%.3Y %y\\t%%\\n' l; stat no",
    {
      stdout:
        "'f' regular file 4   |0644 -rw-r--r-- 81a4 user:1000 1 8 ?\n'l' -> 'f' symbolic link 1   |0777 lrwxrwxrwx a1ff user:1000 1 0 ?\n1.500 1970-01-01 00:00:01.500000000 +0000\t%\n",
      stderr: "stat: cannot statx 'no': No such file or directory\n",
      exitCode: 1,
    },
  ],
  [
    "du counts blocks, or bytes, and each file once",
    "mkdir -p d/e; truncate -s 0 d/z; seq 2000 > d/e/f; ln d/e/f d/e/g; du d; du -sb d; du -slh d; du -cS d/e d; du --inodes -d0 d; du -ah --exclude=e d | sort; du -t 17K d; du -sBK d",
    "16\td/e\n20\td\n17085\td\n32K\td\n16\td/e\n4\td\n20\ttotal\n4\td\n0\td/z\n4.0K\td\n20\td\n20K\td\n",
  ],
  [
    "dd skips, seeks and counts",
    "printf abcdefgh > f; dd if=f bs=2 skip=1 count=2 status=noxfer; printf XY | dd of=f bs=1 seek=3 conv=notrunc status=none; cat f; printf Z | dd of=f bs=2 seek=1 status=none; cat f",
    { stdout: "cdefabcXYfghabZ", stderr: "2+0 records in\n2+0 records out\n", exitCode: 0 },
  ],
  ["dd leaves the rest of its input", "echo abcdef | { dd bs=1 count=2 status=none; echo; cat; }", "ab\ncdef\n"],
  [
    "dd converts",
    "t() { printf 'abc\\nd\\ne' | dd status=noxfer \"$@\" | od -An -c; }; t conv=ucase,swab; t cbs=2 conv=block; t cbs=3 conv=unblock; t ibs=5 obs=3 conv=sync; t count=3B",
    {
      stdout:
        "   B   A  \\n   C  \\n   D   E\n   a   b   d       e    \n   a   b   c  \\n  \\n   d  \\n  \\n   e  \\n\n   a   b   c  \\n   d  \\n   e  \\0  \\0  \\0\n   a   b   c\n",
      stderr:
        "0+1 records in\n0+1 records out\n0+1 records in\n0+1 records out\n1 truncated record\n0+1 records in\n0+1 records out\n1+1 records in\n3+1 records out\n0+1 records in\n0+1 records out\n",
      exitCode: 0,
    },
  ],
  [
    "dd refuses bad operands",
    "dd x=1; dd conv=x; dd bs=0; dd if=no; dd conv=lcase,ucase; echo a | dd of=/dev/full status=none; echo a | dd seek=1 status=none | cat",
    {
      stdout: "",
      stderr:
        "dd: unrecognized operand ‘x=1’\nTry 'dd --help' for more information.\ndd: invalid conversion: ‘x’\nTry 'dd --help' for more information.\ndd: invalid number: ‘0’\ndd: failed to open 'no': No such file or directory\ndd: cannot combine lcase and ucase\ndd: error writing '/dev/full': No space left on device\ndd: 'standard output': cannot seek: Illegal seek\n",
      exitCode: 0,
    },
  ],
  [
    "tree draws and counts",
    "mkdir -p d/e/f d/.h; touch d/a d/e/x.ts; ln -s e d/l; tree d; tree -adL 1 d; tree -Fr --dirsfirst --charset ascii --noreport d; tree no",
    {
      stdout:
        "d\n├── a\n├── e\n│   ├── f\n│   └── x.ts\n└── l -> e\n\n4 directories, 2 files\nd\n├── .h\n├── e\n└── l -> e\n\n4 directories\nd/\n|-- l -> e/\n|-- e/\n|   |-- f/\n|   `-- x.ts\n`-- a\nno  [error opening dir]\n\n0 directories, 0 files\n",
      stderr: "",
      exitCode: 2,
    },
  ],
  [
    "tree filters",
    "mkdir -p d/e d/n; touch d/a.c d/e/b.ts d/n/c.ts; echo '*.c' > d/.gitignore; tree -fi -P '*.ts' -I 'n|m' --prune d; tree --gitignore d",
    "d\nd/e\nd/e/b.ts\n\n2 directories, 1 file\nd\n├── e\n│   └── b.ts\n└── n\n    └── c.ts\n\n3 directories, 2 files\n",
  ],
  [
    "tree shows details",
    "mkdir -p d/e; seq 500 > d/e/f; touch -d 2001-02-03 d/e/f d/e d; tree -pugsD d; tree -h --du --noreport d; tree -J d; tree -Xs d",
    '[drwxr-xr-x user     user            4096 Feb  3  2001]  d\n└── [drwxr-xr-x user     user            4096 Feb  3  2001]  e\n    └── [-rw-r--r-- user     user            1892 Feb  3  2001]  f\n\n2 directories, 1 file\n[9.8K]  d\n└── [5.8K]  e\n    └── [1.8K]  f\n[\n  {"type":"directory","name":"d","contents":[\n    {"type":"directory","name":"e","contents":[\n      {"type":"file","name":"f"}\n    ]}\n  ]}\n,\n  {"type":"report","directories":2,"files":1}\n]\n<?xml version="1.0" encoding="UTF-8"?>\n<tree>\n  <directory name="d" size="4096">\n    <directory name="e" size="4096">\n      <file name="f" size="1892"></file>\n    </directory>\n  </directory>\n  <report>\n    <directories>2</directories>\n    <files>1</files>\n  </report>\n</tree>\n',
  ],
  [
    "tree reads a list of paths",
    "printf 'a/b\\na/c/\\nz\\n' | tree --fromfile .",
    ".\n├── a\n│   ├── b\n│   └── c\n└── z\n\n3 directories, 2 files\n",
  ],
  [
    "file describes text",
    "for t in '' a hi 'a\\r\\nb\\n' 'é\\n' '\\xef\\xbb\\xbfhi\\r\\n' '\\xe9t\\n' '\\xff\\xfeh\\0\\n\\0' '\\0\\1' '\\e[1m\\n' '%0400d\\n'; do printf \"$t\" > f; file -b f; file -bi f; done",
    "empty\ninode/x-empty; charset=binary\nvery short file (no magic)\napplication/octet-stream; charset=binary\nASCII text, with no line terminators\ntext/plain; charset=us-ascii\nASCII text, with CRLF, LF line terminators\ntext/plain; charset=us-ascii\nUnicode text, UTF-8 text\ntext/plain; charset=utf-8\nUnicode text, UTF-8 (with BOM) text, with CRLF line terminators\ntext/plain; charset=utf-8\nISO-8859 text\ntext/plain; charset=iso-8859-1\nUnicode text, UTF-16, little-endian text\ntext/plain; charset=utf-16le\ndata\napplication/octet-stream; charset=binary\nASCII text, with escape sequences\ntext/plain; charset=us-ascii\nASCII text, with very long lines (400)\ntext/plain; charset=us-ascii\n",
  ],
  [
    "file knows languages",
    "for t in '#!/bin/sh\\n' '#!/usr/bin/env bash\\r\\n' '#!/usr/bin/env node\\n' '#!/bin/x -y\\n' '{\"a\":1}' '[1]\\n[2]\\n' 'a,b\\n1,2\\n3,4\\n' '<html>\\n' '<?xml version=\"1.0\"?>\\n' '#include <a.h>\\n' 'def f():\\n  pass\\n'; do printf \"$t\" > f; file -b f; file -b --mime-type f; done",
    "POSIX shell script, ASCII text executable\ntext/x-shellscript\nBourne-Again shell script, ASCII text executable, with CRLF line terminators\ntext/x-shellscript\nNode.js script executable, ASCII text\napplication/javascript\na /bin/x -y script, ASCII text executable\ntext/plain\nJSON text data\napplication/json\nNew Line Delimited JSON text data\napplication/x-ndjson\nCSV text\ntext/csv\nHTML document, ASCII text\ntext/html\nXML 1.0 document, ASCII text\ntext/xml\nC source, ASCII text\ntext/x-c\nPython script, ASCII text executable\ntext/x-script.python\n",
  ],
  [
    "file knows formats",
    "seq 99 > a; gzip -n < a > a.gz; tar cf a.tar a; printf '\\x89PNG\\r\\n\\x1a\\n\\0\\0\\0\\rIHDR\\0\\0\\0\\2\\0\\0\\0\\3\\x08\\6\\0\\0\\0' > p; echo %PDF-1.4 > d; file a.gz a.tar p d; file -bz a.gz",
    "a.gz:  gzip compressed data, from Unix, original size modulo 2^32 288\na.tar: POSIX tar archive (GNU)\np:     PNG image data, 2 x 3, 8-bit/color RGBA, non-interlaced\nd:     PDF document, version 1.4\nASCII text (gzip compressed data, from Unix)\n",
  ],
  [
    "file describes what is not a regular file",
    "mkdir d; ln -s d l; ln -s no x; mkfifo p; file d l x p /dev/null no; file -L l; echo hi | file -",
    "d:         directory\nl:         symbolic link to d\nx:         broken symbolic link to no\np:         fifo (named pipe)\n/dev/null: character special (1/3)\nno:        cannot open `no' (No such file or directory)\nl: directory\n/dev/stdin: ASCII text\n",
  ],
  [
    "tree --matchdirs opens one level",
    "mkdir -p d/e/f; touch d/a d/e/b d/e/f/c; tree -P e --matchdirs d",
    "d\n└── e\n    ├── b\n    └── f\n\n3 directories, 1 file\n",
  ],
]);

const QUOTA = { limits: { fileSystemBytes: 2 ** 20, fileCount: 100 } };

scripts([
  [
    "df shows the quotas as a disk",
    "truncate -s 256K f; df; df -hT .; df -i; df --output=avail,pcent",
    [
      "Filesystem     1K-blocks  Used Available Use% Mounted on",
      "memsh               1024   256       768  25% /",
      "Filesystem     Type   Size  Used Avail Use% Mounted on",
      "memsh          memfs  1.0M  256K  768K  25% /",
      "Filesystem     Inodes IUsed IFree IUse% Mounted on",
      "memsh             100     4    96    4% /",
      "Avail Use%",
      "  768  25%\n",
    ].join("\n"),
    QUOTA,
  ],
  [
    "a full volume stops cp with a message",
    "truncate -s 700K f; cp f g",
    { stderr: "cp: error writing 'g': No space left on device\n", exitCode: 1 },
    QUOTA,
  ],
  [
    "tree --du counts what is too deep to show",
    "mkdir -p d/e; seq 9 > d/e/f; tree --du -L 1 d | tail -1",
    "        8210 bytes used in 2 directories, 0 files\n",
    { own: "tree 2.1 leaves it out" },
  ],
]);
