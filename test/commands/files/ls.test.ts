import { scripts } from "../../support/run.js";

scripts([
  [
    "hides dot files unless asked",
    "touch .h a b~; ls; ls -A; ls -a -I 'a*'; ls -B --hide=a",
    "a\nb~\n.h\na\nb~\n.\n..\n.h\nb~\n",
  ],
  [
    "lists files before directories, with titles",
    "mkdir d e; touch f d/x; ls e f no d",
    { stdout: "f\n\nd:\nx\n\ne:\n", stderr: "ls: cannot access 'no': No such file or directory\n", exitCode: 2 },
  ],
  [
    "-R descends in order",
    "mkdir -p a/b c; touch a/b/f; ls -R; ls -Rp a/",
    ".:\na\nc\n\n./a:\nb\n\n./a/b:\nf\n\n./c:\na/:\nb/\n\na/b:\nf\n",
  ],
  [
    "-l aligns its fields",
    "mkdir d; seq 1000 > big; touch e; ln -s e l; touch -hd 2001-02-03 d big e l; ls -l; ls -goh --time-style=long-iso big; ls -nFs l d -d",
    "total 8\n-rw-r--r-- 1 user user 3893 Feb  3  2001 big\ndrwxr-xr-x 2 user user 4096 Feb  3  2001 d\n-rw-r--r-- 1 user user    0 Feb  3  2001 e\nlrwxrwxrwx 1 user user    1 Feb  3  2001 l -> e\n-rw-r--r-- 1 3.9K 2001-02-03 00:00 big\n4 drwxr-xr-x 2 1000 1000 4096 Feb  3  2001 d/\n0 lrwxrwxrwx 1 1000 1000    1 Feb  3  2001 l -> e\n",
  ],
  [
    "time styles",
    "touch -d '2001-02-03 04:05:06.7' f; for s in full-iso iso +%s; do ls -l --time-style=$s f; done; TZ=Asia/Tokyo ls --full-time f",
    "-rw-r--r-- 1 user user 0 2001-02-03 04:05:06.700000000 +0000 f\n-rw-r--r-- 1 user user 0 2001-02-03  f\n-rw-r--r-- 1 user user 0 981173106 f\n-rw-r--r-- 1 user user 0 2001-02-03 13:05:06.700000000 +0900 f\n",
  ],
  [
    "sort orders",
    "echo 12 > a10.z; echo 1 > a9.y; touch B; touch -d @1 a10.z; touch -d @2 B; for o in -S -t -tr -v -X --sort=width; do ls -m $o; done",
    "a10.z, a9.y, B\na9.y, B, a10.z\na10.z, B, a9.y\nB, a9.y, a10.z\nB, a9.y, a10.z\nB, a9.y, a10.z\n",
  ],
  [
    "version order",
    "touch a.tar.gz a1.tar.gz a-1.10 a-1.9 a-1.9~rc a01 a1 .b ab; ls -Av",
    ".b\na.tar.gz\na01\na1\na1.tar.gz\nab\na-1.9~rc\na-1.9\na-1.10\n",
  ],
  [
    "directories first",
    "mkdir m; touch a z; ln -s m n; ls --group-directories-first; ls -r --group-directories-first",
    "m\nn\na\nz\nn\nm\nz\na\n",
  ],
  [
    "columns",
    "touch alpha beta gamma delta epsilon zeta eta theta iota 漢字; ls -Cw 30; ls -xw 30; ls -Cw 30 -T0; ls -mw 24; ls -Cw0; ls -C",
    "alpha  epsilon\tiota   漢字\nbeta   eta\ttheta\ndelta  gamma\tzeta\nalpha  beta   delta  epsilon\neta    gamma  iota   theta\nzeta   漢字\nalpha  epsilon  iota   漢字\nbeta   eta      theta\ndelta  gamma    zeta\nalpha, beta, delta,\nepsilon, eta, gamma,\niota, theta, zeta, 漢字\nalpha  beta  delta  epsilon  eta  gamma  iota  theta  zeta  漢字\nalpha  beta  delta  epsilon  eta  gamma  iota  theta  zeta  漢字\n",
  ],
  [
    "quoting styles",
    "touch 'a b' \"it's\" $'n\\nl' p; for s in shell shell-always shell-escape c escape locale; do ls -m --quoting-style=$s; done; ls -q; ls -x --quoting-style=shell-escape",
    "'a b', \"it's\", 'n\nl', p\n'a b', \"it's\", 'n\nl', 'p'\n'a b', \"it's\", 'n'$'\\n''l', p\n\"a b\", \"it's\", \"n\\nl\", \"p\"\na\\ b, it's, n\\nl, p\n‘a b’, ‘it's’, ‘n\\nl’, ‘p’\na b\nit's\nn?l\np\n'a b'  \"it's\"  'n'$'\\n''l'   p\n",
  ],
  [
    "indicators",
    "mkdir d; touch f x; chmod +x x; ln -s d l; mkfifo p; ls -mF; ls -m --file-type; ls -mp; ls -F l; ls l",
    "d/, f, l@, p|, x*\nd/, f, l@, p|, x\nd/, f, l, p, x\nl@\n",
  ],
  [
    "colours need a terminal type",
    "mkdir d; touch f.c x; chmod +x x; ln -s no l; ls --color; TERM=xterm ls --color; LS_COLORS='*.c=35:or=31' ls --color -C",
    "d\nf.c\nl\nx\n\u001b[0m\u001b[01;34md\u001b[0m\nf.c\n\u001b[01;36ml\u001b[0m\n\u001b[01;32mx\u001b[0m\n\u001b[0m\u001b[01;34md\u001b[0m  \u001b[35mf.c\u001b[0m  \u001b[31ml\u001b[0m  \u001b[01;32mx\u001b[0m\n",
  ],
  [
    "-L describes targets",
    "echo a > f; ln -s f l; ln -s no x; touch -d 2001-02-03 f; ls -lL",
    {
      stdout:
        "total 8\n-rw-r--r-- 1 user user 2 Feb  3  2001 f\n-rw-r--r-- 1 user user 2 Feb  3  2001 l\nl????????? ? ?    ?    ?            ? x\n",
      stderr: "ls: cannot access 'x': No such file or directory\n",
      exitCode: 1,
    },
  ],
  [
    "-RL stops at a loop",
    "mkdir d; ln -s . d/l; ls -RL d",
    { stdout: "d:\nl\n", stderr: "ls: d/l: not listing already-listed directory\n", exitCode: 2 },
  ],
  [
    "a directory that cannot be read",
    "mkdir -p d/e; chmod 0 d/e; ls -R d; echo $?; ls d/e; echo $?; chmod 700 d/e",
    {
      stdout: "d:\ne\n1\n2\n",
      stderr:
        "ls: cannot open directory 'd/e': Permission denied\nls: cannot open directory 'd/e': Permission denied\n",
      exitCode: 0,
    },
  ],
]);
