import { scripts } from "../support/run.js";

scripts([
  [
    "shasum checks digests of several lengths",
    "echo a >f; shasum f | tee s; shasum -a 256 f >>s; shasum -c s",
    "3f786850e387550fdab836ed7e6dc881de23001b  f\nf: OK\nf: OK\n",
  ],
  ["sum has two algorithms", "seq 500 >f; sum f; sum -s <f", "28895     2 f\n11786 4\n"],
  [
    "basenc goes both ways",
    "for e in base64url base16 base2msbf; do printf '?>>~' | basenc --$e | tee o; basenc -d --$e o; echo; done",
    "Pz4-fg==\n?>>~\n3F3E3E7E\n?>>~\n00111111001111100011111001111110\n?>>~\n",
  ],
  [
    "grep's variants decompress",
    "seq 20 >f; gzip -k f; xz -k f; bzip2 -k f; zegrep -c '1|2' f.gz; zfgrep -c . f.gz; xzgrep 19 f.xz; bzgrep 20 f.bz2; mkdir d; mv f d; rgrep 17 d",
    "13\n0\n19\n20\nd/f:17\n",
  ],
  [
    "zdiff and zcmp decompress",
    "seq 3 >f; gzip -k f; zcmp f.gz; echo $?; seq 2 >g; zdiff f.gz g; echo $?; zdiff no g 2>/dev/null; echo $?",
    "0\n3d2\n< 3\n1\n2\n",
  ],
  [
    "a small file compresses to gzip's own bytes",
    "echo 'the cat, the hat, the bat' | gzip | xxd -p; seq 9 | xz -9e | xz -d | wc -l",
    "1f8b08000000000000032bc94855484e2cd15128013232608ca4c4122e00\n007ec7091a000000\n9\n",
  ],
  [
    "sdiff passes its options on",
    "printf 'a\\nb\\n' >f; printf 'A\\nc\\n' >g; sdiff -w 20 -is f g; echo $?",
    "b     |\tc\n1\n",
  ],
  [
    "pr fills columns down, across and from several files",
    "seq 7 | pr -3t -w 24; seq 5 | pr -2 -a -ts,; seq 2 >f; seq 3 | pr -mt -w 20 f -",
    "1\t4\t6\n2\t5\t7\n3\n1,2\n3,4\n5\n1\t  1\n2\t  2\n\t  3\n",
  ],
  [
    "pr makes numbered pages",
    "seq 3 >f; touch -d 2020-01-02 f; pr -n -l 12 -h title f; pr -d -l 15 f | wc -l",
    "\n\n2020-01-02 00:00                      title                       Page 1\n\n\n    1\t1\n    2\t2\n\n\n\n\n\n\n\n2020-01-02 00:00                      title                       Page 2\n\n\n    3\t3\n\n\n\n\n\n\n28\n",
  ],
  [
    "shred overwrites and removes",
    "echo abc >f; shred -xz f; xxd -p f; shred -n1 f; wc -c <f; shred -u f; ls",
    "00000000\n4096\n",
  ],
  ["fallocate never shrinks", "fallocate -l 1K f; fallocate -o 2 -l 3 f; wc -c <f", "1024\n"],
  [
    "pgrep and pkill find a job",
    "sleep 9 & until pgrep -x sleep >/dev/null; do :; done; pgrep -cf 'sleep 9'; pkill -INT nothing; echo $?; pkill -TERM sleep; wait $!; echo $?",
    "1\n1\n143\n",
  ],
  ["stdbuf runs its command", "stdbuf -oL echo a; stdbuf -oX true 2>/dev/null; echo $?", "a\n125\n"],
  ["tty and arch describe the machine", "tty; echo $?; arch", "not a tty\n1\nx86_64\n"],
  ["wc takes NUL for neither a word nor a line's start", "printf '\\0 ab\\0c' | wc -wL", "      1       4\n"],
]);
