import { scripts } from "../support/run.js";

scripts([
  [
    "cmp: differences and ends",
    "printf 'a\\nbcd\\n' > a; printf 'a\\nb\\1x\\nmore' > b; cmp a b; cmp -b a b; cmp -l a b; cmp -lb a b; cmp -n3 a b; cmp a /dev/null; head -c3 a | cmp a; cmp -i2:3 a b; cmp -s a no; echo $?",
    {
      stdout:
        "a b differ: byte 4, line 2\na b differ: byte 4, line 2 is 143 c   1 ^A\n4 143   1\n5 144 170\n4 143 c      1 ^A\n5 144 d    170 x\na b differ: byte 1, line 1\n2\n",
      stderr:
        "cmp: EOF on a after byte 6\ncmp: EOF on a after byte 6\ncmp: EOF on /dev/null which is empty\ncmp: EOF on - after byte 3, in line 2\n",
      exitCode: 0,
    },
  ],
  [
    "diff: each format",
    "printf '1\\n2\\n3\\n4\\n5\\n' > a; printf '0\\n1\\nx\\n3\\n5\\n.\\n' > b; for o in '' -U1 -C1 -e -n '-y -W30' '-yt -W21 --left-column' -DX; do diff -L a -L b $o a b; done",
    {
      stdout:
        "0a1\n> 0\n2c3\n< 2\n---\n> x\n4d4\n< 4\n5a6\n> .\n--- a\n+++ b\n@@ -1,5 +1,6 @@\n+0\n 1\n-2\n+x\n 3\n-4\n 5\n+.\n*** a\n--- b\n***************\n*** 1,5 ****\n  1\n! 2\n  3\n- 4\n  5\n--- 1,6 ----\n+ 0\n  1\n! x\n  3\n  5\n+ .\n5a\n..\n.\ns/.//\n4d\n2c\nx\n.\n0a\n0\n.\na0 1\n0\nd2 1\na2 1\nx\nd4 1\na5 1\n.\n\t      >\t0\n1\t\t1\n2\t      |\tx\n3\t\t3\n4\t      <\n5\t\t5\n\t      >\t.\n          > 0\n1         (\n2         | x\n3         (\n4         <\n5         (\n          > .\n#ifdef X\n0\n#endif /* X */\n1\n#ifndef X\n2\n#else /* X */\nx\n#endif /* X */\n3\n#ifndef X\n4\n#endif /* ! X */\n5\n#ifdef X\n.\n#endif /* X */\n",
      stderr: "",
      exitCode: 1,
    },
  ],
  [
    "diff: no last newline",
    "printf 'a\\nb' > a; printf 'a\\nb\\n' > b; diff a b; diff -u -La -Lb b a; diff -y -W20 a b; diff -b a b; echo $?",
    "2c2\n< b\n\\ No newline at end of file\n---\n> b\n--- a\n+++ b\n@@ -1,2 +1,2 @@\n a\n-b\n+b\n\\ No newline at end of file\na\ta\nb     \\\tb\n0\n",
  ],
  [
    "diff: what is disregarded",
    "printf 'A  b\\n\\n\\tc \\n#1\\n' > a; printf 'a b\\n        c\\n#2\\n' > b; for o in -i -ib -w -Z '-iwB -I^#'; do diff $o a b | grep '^[0-9]' | xargs; done; diff -qiwB -I '#' a b; echo $?",
    "1,4c1,3\n2d1 4c3\n1,2c1 4c3\n1,4c1,3\n\n0\n",
  ],
  [
    "diff: directories",
    "mkdir -p a/d a/k b/d; echo 1 > a/d/f; echo 2 > b/d/f; echo > a/only; echo > b/k; printf '\\0' > a/z; echo > b/z; diff a b; diff -r -x 'z*' a b; diff -rqNs a b; diff a/d/f b/d; diff a no; echo $?",
    {
      stdout:
        "Common subdirectories: a/d and b/d\nFile a/k is a directory while file b/k is a regular file\nOnly in a: only\nBinary files a/z and b/z differ\ndiff -r -x 'z*' a/d/f b/d/f\n1c1\n< 1\n---\n> 2\nFile a/k is a directory while file b/k is a regular file\nOnly in a: only\nFiles a/d/f and b/d/f differ\nFile a/k is a directory while file b/k is a regular file\nFiles a/only and b/only differ\nFiles a/z and b/z differ\n1c1\n< 1\n---\n> 2\n2\n",
      stderr: "diff: no: No such file or directory\n",
      exitCode: 0,
    },
  ],
  [
    "diff: headers and headings",
    "{ echo 'int main()'; seq -f ' %g' 9; } > 'a b'; sed s/8/x/ 'a b' > c; touch -d '2020-01-02 03:04:05.5' 'a b' c; diff -pU1 'a b' c; TZ=EST5 diff -uN c no | head -3",
    '--- "a b"\t2020-01-02 03:04:05.500000000 +0000\n+++ c\t2020-01-02 03:04:05.500000000 +0000\n@@ -8,3 +8,3 @@ int main()\n  7\n- 8\n+ x\n  9\n--- c\t2020-01-01 22:04:05.500000000 -0500\n+++ no\t1969-12-31 19:00:00.000000000 -0500\n@@ -1,10 +0,0 @@\n',
  ],
  [
    "diff: templates and color",
    "seq 3 > a; seq 2 5 > b; diff --unchanged-line-format= --old-line-format='-%3dn %L' --new-group-format='%dN line%(N=1?:s) at %dF:%c'\"'\\\\12'\"'%>' a b; diff --color=always -U0 -La -Lb a b | cat -v",
    "-  1 1\n2 lines at 3:\n4\n5\n^[[1m--- a^[[0m\n^[[1m+++ b^[[0m\n^[[36m@@ -1 +0,0 @@^[[0m\n^[[31m-1^[[0m\n^[[36m@@ -3,0 +3,2 @@^[[0m\n^[[32m+4^[[0m\n^[[32m+5^[[0m\n",
  ],
  ["diff: bad usage", "diff a; diff a b c; diff -uy a b; echo $?", { stdout: "2\n", exitCode: 0 }],
  [
    "diff3: reports, scripts and merges",
    "seq 9 > o; sed '1s/^/m/;5s/^/m/;9s/^/b/' o > m; sed '3d;5s/^/y/;9s/^/b/' o > y; for o in '' -e -A -m -mE -m3 -x; do diff3 $o m o y | xargs; done; diff3 -m m o y >/dev/null; echo $?",
    "====1 1:1c m1 2:1c 3:1c 1 ====3 1:3c 2:3c 3 3:2a ==== 1:5c m5 2:5c 5 3:4c y5 ====2 1:9c 3:8c b9 2:9c 9\n5c y5 . 3d\n9a >>>>>>> y . 8a <<<<<<< o 9 ======= . 5a ||||||| o 5 ======= y5 >>>>>>> y . 4a <<<<<<< m . 3d\nm1 2 4 <<<<<<< m m5 ||||||| o 5 ======= y5 >>>>>>> y 6 7 8 <<<<<<< o 9 ======= b9 >>>>>>> y\nm1 2 4 <<<<<<< m m5 ======= y5 >>>>>>> y 6 7 8 b9\nm1 2 4 m5 6 7 8 b9\n5c y5 .\n1\n",
  ],
  [
    "patch: each format, both ways",
    "seq 20 > a; { sed '2d;9s/$/x/;15a new' a; printf end; } > b; for o in --normal -u -c -U0; do cp a f; diff $o a b > p; patch -s f p; cmp f b; patch -sR f < p; cmp f a; done",
    "",
  ],
  [
    "patch: offsets and fuzz",
    "seq 20 > a; sed 's/^10$/x/' a > b; diff -u a b > p; (echo top; sed s/^7$/y/ a) > f; patch f p; ls",
    "patching file f\nHunk #1 succeeded at 8 with fuzz 1 (offset 1 line).\na\nb\nf\nf.orig\np\n",
  ],
  [
    "patch: rejects",
    "seq 20 > f; sed 's/^2$/x\\ny/;s/^15$/z/' f | diff -u -Lf -Lf f - > p; sed -i s/15/no/ f; patch < p; echo $?; cat f.rej; ls",
    "patching file f\nHunk #2 FAILED at 13.\n1 out of 2 hunks FAILED -- saving rejects to file f.rej\n1\n--- f\n+++ f\n@@ -13,7 +14,7 @@\n 12\n 13\n 14\n-15\n+z\n 16\n 17\n 18\nf\nf.orig\nf.rej\np\n",
  ],
  [
    "patch: one that is already applied",
    "seq 3 > f; printf -- '--- f\\n+++ f\\n@@ -1,3 +1,3 @@\\n 1\\n-x\\n+2\\n 3\\n' > p; patch < p; patch -N -r- < p; patch -f --dry-run < p; patch -t < p; cat f",
    "patching file f\nReversed (or previously applied) patch detected!  Assume -R? [n] \nApply anyway? [n] \nSkipping patch.\n1 out of 1 hunk ignored -- saving rejects to file f.rej\npatching file f\nReversed (or previously applied) patch detected!  Skipping patch.\n1 out of 1 hunk ignored\nchecking file f\nHunk #1 FAILED at 1.\n1 out of 1 hunk FAILED\npatching file f\nReversed (or previously applied) patch detected!  Assuming -R.\n1\nx\n3\n",
  ],
  [
    "patch: a file that is not there",
    "printf -- '--- a/f\\n+++ b/f\\n@@ -1 +1 @@\\n-a\\n+b\\n' > p; patch -p0 < p; patch -p1 -f < p; echo $?; echo junk | patch; echo $?",
    {
      stdout:
        "can't find file to patch at input line 3\nPerhaps you used the wrong -p or --strip option?\nThe text leading up to this was:\n--------------------------\n|--- a/f\n|+++ b/f\n--------------------------\nFile to patch: \nSkip this patch? [y] \nSkipping patch.\n1 out of 1 hunk ignored\ncan't find file to patch at input line 3\nPerhaps you used the wrong -p or --strip option?\nThe text leading up to this was:\n--------------------------\n|--- a/f\n|+++ b/f\n--------------------------\nNo file to patch.  Skipping patch.\n1 out of 1 hunk ignored\n1\n2\n",
      stderr: "patch: **** Only garbage was found in the patch input.\n",
      exitCode: 0,
    },
  ],
  [
    "patch: making and removing files",
    "mkdir -p a/d b/e; echo old > a/d/f; echo new > b/e/g; diff -ruN a b > p; patch -d a -p1 < p; diff -r a b; patch -d a -p1 -N < p",
    {
      stdout:
        "patching file d/f\npatching file e/g\nThe next patch would delete the file d/f,\nwhich does not exist!  Skipping patch.\n1 out of 1 hunk ignored\nThe next patch would create the file e/g,\nwhich already exists!  Skipping patch.\n1 out of 1 hunk ignored\n",
      stderr: "",
      exitCode: 1,
    },
  ],
  [
    "patch: git's renames and modes",
    "echo a > f; printf 'diff --git a/f b/d/g\\nold mode 100644\\nnew mode 100755\\nrename from f\\nrename to d/g\\n' | patch -p1; stat -c '%a %n' d/g; ls",
    "patching file d/g (renamed from f)\n755 d/g\nd\n",
  ],
  [
    "patch: names that lead outside",
    "mkdir d; printf -- '--- /dev/null\\n+++ ../f\\n@@ -0,0 +1 @@\\n+a\\n' | patch -d d -p0 -f | head -1; ls",
    "Ignoring potentially dangerous file name ../f\nd\n",
  ],
  [
    "patch: CRLF, backups and another output",
    "echo a > f; printf -- '--- f\\r\\n+++ f\\r\\n@@ -1 +1 @@\\r\\n-a\\r\\n+b\\r\\n' > p; patch -o out < p; patch -sb -z .old < p; cat out f f.old; printf 'a\\r\\n' > f; tr -d '\\r' < p | patch --dry-run",
    {
      stdout:
        "(Stripping trailing CRs from patch; use --binary to disable.)\npatching file out (read from f)\nb\nb\na\nchecking file f\nHunk #1 FAILED at 1 (different line endings).\n1 out of 1 hunk FAILED\n",
      stderr: "",
      exitCode: 1,
    },
  ],
]);
