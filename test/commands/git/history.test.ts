// What each script must print was taken from git 2.39.
import { repositoryScripts } from "./support.js";

repositoryScripts([
  [
    "log prints formats and dates",
    `put a 1
       git tag v1
       git log --pretty=fuller --decorate
       git log --format='%h %<(6)%s|%aI %ad%d' --date=format:%Y`,
    `commit 02b6df5ae74e1d0e332c486e004f5bb1e9a93d2e (HEAD -> main, tag: v1)
Author:     Tester <tester@example.com>
AuthorDate: Mon Feb 3 04:05:06 2020 +0100
Commit:     Tester <tester@example.com>
CommitDate: Mon Feb 3 04:05:06 2020 +0100

    1
02b6df5 1     |2020-02-03T04:05:06+01:00 2020 (HEAD -> main, tag: v1)
`,
  ],
  [
    "log filters commits",
    `put a one; put b two; put a three
       git log --format=%s -- a
       git log --format=%s -S two
       git log --format=%s --grep=^t --reverse`,
    `three
one
two
two
three
`,
  ],
  [
    "the graph forks and joins",
    `put a 1; for b in x y z; do git switch -qc $b main; put $b $b; done
       git switch -q main; put a 2
       git merge -q x y --no-edit >/dev/null
       git merge -q z --no-edit
       git log --graph --format=%s`,
    `*   Merge branch 'z'
|\\ \x20
| * z
| |    \x20
|  \\   \x20
*-. \\   Merge branches 'x' and 'y'
|\\ \\ \\ \x20
| | * | y
| | |/ \x20
| * / x
| |/ \x20
* / 2
|/ \x20
* 1
`,
  ],
  [
    "revisions resolve",
    "put a 1; put a 2; git tag -am m v1; put a 3; git rev-parse HEAD~2 v1 v1^{} main@{1} HEAD^:a :/1 v1..",
    `02b6df5ae74e1d0e332c486e004f5bb1e9a93d2e
c77f6dc018683e6a9703130d0997a0df8d22853d
3ca753a7f85fc105045734559b6cbaf090ef79e0
3ca753a7f85fc105045734559b6cbaf090ef79e0
1191247b6d9a206f6ba3d8ac79e26d041dd86941
02b6df5ae74e1d0e332c486e004f5bb1e9a93d2e
a754f86c1a6682b416c000526e7e7b810d0f0436
^c77f6dc018683e6a9703130d0997a0df8d22853d
`,
  ],
  [
    "diff shows renames, modes and binaries",
    `seq 9 > a
       printf '\\0' > b
       git add .
       git commit -qm x
       git mv a c
       echo 10 >> c; chmod +x c
       printf '\\0\\0' > b
       git diff HEAD --stat --summary -p`,
    ` b      | Bin 1 -> 2 bytes
 a => c |   1 +
 2 files changed, 1 insertion(+)
 rename a => c (85%)
 mode change 100644 => 100755

diff --git a/b b/b
index f76dd23..09f370e 100644
Binary files a/b and b/b differ
diff --git a/a b/c
old mode 100644
new mode 100755
similarity index 85%
rename from a
rename to c
index 0719398..f00c965
--- a/a
+++ b/c
@@ -7,3 +7,4 @@
 7
 8
 9
+10
`,
  ],
  [
    "diff colours and marks words",
    `put a 'one two'; echo 'one three ' > a
       git diff --color
       git diff --word-diff | tail -1
       git diff --check`,
    `\x1b[1mdiff --git a/a b/a\x1b[m
\x1b[1mindex bd46cf2..2b26b04 100644\x1b[m
\x1b[1m--- a/a\x1b[m
\x1b[1m+++ b/a\x1b[m
\x1b[36m@@ -1 +1 @@\x1b[m
\x1b[31m-one two\x1b[m
\x1b[32m+\x1b[m\x1b[32mone three\x1b[m\x1b[41m \x1b[m
one [-two-]{+three+}\x20
a:1: trailing whitespace.
+one three\x20
`,
  ],
  [
    "blame follows a rename",
    "put a 1; put a 2; git mv a b; git commit -qm mv; put b 3; git blame b",
    `^02b6df5 a (Tester 2020-02-03 04:05:06 +0100 1) 1
3ca753a7 a (Tester 2020-02-03 04:05:06 +0100 2) 2
845ad2f8 b (Tester 2020-02-03 04:05:06 +0100 3) 3
`,
  ],
  [
    "log -L follows lines",
    "put a 1; put a 2; put a 3; git log -L2,2:a --format=%s",
    `2

diff --git a/a b/a
--- a/a
+++ b/a
@@ -2,0 +2,1 @@
+2
`,
  ],
  [
    "describe, tag and shortlog",
    `put a 1
       git tag -am one v1.9; put a 2
       git tag v1.10
       git describe
       git describe --tags
       git tag -n --sort=v:refname
       git shortlog HEAD`,
    `v1.9-1-g3ca753a
v1.10
v1.9            one
v1.10           2
Tester (2):
      1
      2

`,
  ],
  [
    "grep searches files and commits",
    "put d/a 'one'; put d/a two; git grep -n -B1 two; git grep -c o HEAD~",
    `d/a-1-one
d/a:2:two
HEAD~:d/a:1
`,
  ],
  [
    "bisect finds the commit",
    `for i in 1 2 3 4 5 6; do put a $i; done
       git bisect start HEAD HEAD~5 >/dev/null
       git bisect run sh -c '! grep -q 4 a' >/dev/null
       git log -1 --format=%s bisect/bad`,
    `4
`,
  ],
  [
    "notes show in the log",
    "put a 1; git notes add -m hello; git log",
    `commit 02b6df5ae74e1d0e332c486e004f5bb1e9a93d2e
Author: Tester <tester@example.com>
Date:   Mon Feb 3 04:05:06 2020 +0100

    1

Notes:
    hello
`,
  ],
  [
    "archive makes a tar file",
    "put d/a 1; git archive --prefix=p/ HEAD | tar tvf -",
    `drwxrwxr-x root/root         0 2020-02-03 03:05 p/
drwxrwxr-x root/root         0 2020-02-03 03:05 p/d/
-rw-rw-r-- root/root         2 2020-02-03 03:05 p/d/a
`,
  ],
]);
