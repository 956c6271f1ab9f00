import { A_MESSAGE, scripts } from "../../support/run.js";

const GIVEN = `mkdir -p d/e; seq 200 > d/n; printf 'a\\r\\nb\\r\\n' > d/e/dos; touch -d '2021-05-06 07:08:10' d/n d/e/dos d/e d
`;

scripts([
  ["unxz replaces the file", "seq 3 > f; xz f; unxz f.xz; ls; cat f", "f\n1\n2\n3\n"],
  [
    "unxz keeps, prints and tests",
    "seq 2 | xz > f.xz; unxz -k f.xz; unxz -c f.xz; unxz < f.xz; unxz -t f.xz; ls",
    "1\n2\n1\n2\nf\nf.xz\n",
  ],
  [
    "unxz overwrites only by force",
    "echo new | xz > f.xz; echo old > f; unxz f.xz; echo $?; unxz -f f.xz; cat f",
    { stdout: "1\nnew\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "unxz turns .txz into .tar, and refuses other names",
    "echo a | xz | tee f.txz > g; unxz f.txz; unxz g; ls",
    { stdout: "f.tar\ng\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "unxz keeps a damaged file",
    "seq 99 | xz | head -c 40 > f.xz; echo text > g.xz; unxz f.xz; echo $?; unxz g.xz; echo $?; ls",
    { stdout: "1\n1\nf.xz\ng.xz\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "bunzip2 replaces, keeps and prints",
    "seq 2 > f; bzip2 f; bunzip2 -c f.bz2; bunzip2 -k f.bz2; ls; rm f; bunzip2 f.bz2; ls",
    "1\n2\nf\nf.bz2\nf\n",
  ],
  [
    "bunzip2 refuses other data",
    "echo text > f.bz2; bunzip2 f.bz2; echo $?; ls",
    { stdout: "2\nf.bz2\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "zstdcat and unzstd",
    "seq 2 > f; zstd -q --rm f; zstdcat f.zst f.zst; unzstd -q f.zst; ls",
    "1\n2\n1\n2\nf\nf.zst\n",
  ],
  [
    "joined streams are read as one",
    "for z in gzip bzip2 xz zstd; do { echo a | $z; echo b | $z; } | $z -d | xargs; done",
    "a b\na b\na b\na b\n",
  ],
  [
    "the greps of compressed files",
    `seq 12 > f; gzip -k f; bzip2 -k f; xz -k f; zgrep -c 1 f.gz f; zegrep '^(3|4)' f.gz; zfgrep . f.gz
     echo $?; bzgrep -n 12 f.bz2; xzgrep -l 5 f.xz`,
    "f.gz:4\nf:4\n3\n4\n1\n12:12\nf.xz\n",
  ],
  [
    "gzip -l adds up several files",
    "seq 100 > a; seq 300 > b; gzip -n a b; gzip -l a.gz b.gz",
    "         compressed        uncompressed  ratio uncompressed_name\n                160                 292  51.4% a\n                534                1092  52.7% b\n                694                1384  51.2% (totals)\n",
  ],
  [
    "unzip -v lists methods and sums",
    `${GIVEN}zip -q0rX z d/e; unzip -v z`,
    "Archive:  z.zip\n Length   Method    Size  Cmpr    Date    Time   CRC-32   Name\n--------  ------  ------- ---- ---------- ----- --------  ----\n       0  Stored        0   0% 2021-05-06 07:08 00000000  d/e/\n       6  Stored        6   0% 2021-05-06 07:08 fb6fd194  d/e/dos\n--------          -------  ---                            -------\n       6                6   0%                            2 files\n",
  ],
  [
    "zipinfo",
    `${GIVEN}zip -qX z d/e/dos; zipinfo -1 z; zipinfo z.zip`,
    "d/e/dos\nArchive:  z.zip\nZip file size: 118 bytes, number of entries: 1\n-rw-r--r--  3.0 unx        6 t- stor 21-May-06 07:08 d/e/dos\n1 file, 6 bytes uncompressed, 6 bytes compressed:  0.0%\n",
  ],
  ["unzip -a converts line ends", `${GIVEN}zip -q z d/e/dos; unzip -qaaj z; cat -A dos`, "a$\nb$\n"],
  [
    "unzip asks before it overwrites",
    `${GIVEN}zip -qj z d/n d/e/dos; echo old | tee n > dos; printf 'n\\ny\\n' | unzip -q z 2>/dev/null; wc -l n dos
     echo A | unzip -q z 2>/dev/null; wc -l n`,
    " 1 n\n 2 dos\n 3 total\n200 n\n",
  ],
  [
    "an entry without extra fields has a DOS time",
    `${GIVEN}zip -qX z d/n; rm -r d; unzip -q z; date -r d/n`,
    "Thu May  6 07:08:10 UTC 2021\n",
  ],
  ["zip -m moves, and -o dates the archive", `${GIVEN}zip -qmor z d; ls; date -r z.zip +%F`, "z.zip\n2021-05-06\n"],
  ["zip refuses two files of one name", `${GIVEN}cp d/n d/e; zip -qj z d/n d/e/n > /dev/null; echo $?; ls`, "16\nd\n"],
  ["zip -f freshens only what it has", `${GIVEN}zip -q z d/n; echo new > d/n; zip -qf z; unzip -p z`, "new\n"],
  [
    "checksums of the SHA-2 family and BLAKE2",
    "for c in sha224sum sha384sum sha512sum b2sum; do printf abc | $c | cut -c1-24; done",
    "23097d223405d8228642a477\ncb00753f45a35e8bb5a03d69\nddaf35a193617abacc417349\nba80a53f981c4d0d6a2797b6\n",
  ],
  [
    "sha224sum checks a list",
    "echo a > f; echo b > g; sha224sum --tag f g > sums; echo c > g; sha224sum -c sums",
    { stdout: "f: OK\ng: FAILED\n", stderr: "sha224sum: WARNING: 1 computed checksum did NOT match\n", exitCode: 1 },
  ],
]);
