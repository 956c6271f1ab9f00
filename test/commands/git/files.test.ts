// What each script must print was taken from git 2.39.
import { repositoryScripts } from "./support.js";

repositoryScripts([
  [
    "commit gives git's ids and summary",
    `echo a > a; ln -s a link
       echo x > run; chmod +x run
       git add .
       git commit -m first
       git rev-parse HEAD`,
    `[main (root-commit) 6293a75] first
 3 files changed, 3 insertions(+)
 create mode 100644 a
 create mode 120000 link
 create mode 100755 run
6293a758a8369179cf8c2427efd64cdcaec32104
`,
  ],
  [
    "status lists each kind of change",
    `put a 1; put b 2; put c 3
       echo x >> a
       git mv b d; rm c; mkdir new; touch new/x 'sp ace' é
       git status
       git status -sb`,
    `On branch main
Changes to be committed:
  (use "git restore --staged <file>..." to unstage)
\trenamed:    b -> d

Changes not staged for commit:
  (use "git add/rm <file>..." to update what will be committed)
  (use "git restore <file>..." to discard changes in working directory)
\tmodified:   a
\tdeleted:    c

Untracked files:
  (use "git add <file>..." to include in what will be committed)
\tnew/
\tsp ace
\t"\\303\\251"

## main
 M a
 D c
R  b -> d
?? new/
?? "sp ace"
?? "\\303\\251"
`,
  ],
  [
    "status names files from the cwd",
    "put d/a 1; put b 2; echo x | tee -a b d/a >/dev/null; cd d; git status -s; git status --porcelain",
    ` M ../b
 M a
 M b
 M d/a
`,
  ],
  [
    "ignore rules nest, negate and anchor",
    `mkdir -p a/b out
       printf '*.o\\n/out/\\n**/b/t*\\n' > .gitignore
       echo '!keep.o' > a/.gitignore; touch x.o a/keep.o a/b/{t1,u} out/y
       git status -s -uall --ignored
       git add x.o
       echo $?`,
    `?? .gitignore
?? a/.gitignore
?? a/b/u
?? a/keep.o
!! a/b/t1
!! out/y
!! x.o
1
`,
  ],
  [
    "an ignore file may have a BOM and CRLF",
    "printf '\\xef\\xbb\\xbf*.o\\r\\n*.a\\r\\n' > .gitignore; touch x.o x.a x.c; git status -s",
    `?? .gitignore
?? x.c
`,
  ],
  [
    "pathspecs take wildcards and magic",
    `put a/x.c 1; put a/b/y.c 2; put z.h 3
       git ls-files '*.c' ':!a/b'; git ls-files ':(glob)a/*.c'; cd a
       git ls-files :/z.h`,
    `a/x.c
a/x.c
../z.h
`,
  ],
  [
    "rm keeps uncommitted work unless forced",
    "put a 1; echo x >> a; git rm a; echo $?; git rm -f a; ls",
    `1
rm 'a'
`,
  ],
  [
    "clean spares ignored files and other repositories",
    "put .gitignore '*.o'; mkdir d e; touch d/x e/{y,z.o} t; git init -q -b main inner; git clean -fd; ls",
    `Removing d/
Removing e/y
Removing t
e
inner
`,
  ],
  [
    "a commit of paths leaves the rest staged",
    "put a 1; put b 2; echo x | tee -a a b >/dev/null; git add b; git commit -m part a; git status -s",
    `[main 0235ee6] part
 1 file changed, 1 insertion(+)
M  b
`,
  ],
  [
    "a hook sees what -a stages, and its refusal stages nothing",
    `put a 1
       printf '#!/bin/sh\\ngit diff --cached --name-only > seen; exit 1\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit
       echo x >> a
       git commit -am no; cat seen
       git status -s`,
    `a
 M a
?? seen
`,
  ],
  [
    "add -p stages the chosen hunks",
    `seq 20 > a
       git add a
       git commit -qm a; sed -i '1s/$/x/;20s/$/y/' a
       printf 'n\\ny\\n' | git add -p >/dev/null
       git diff --cached -U0`,
    `diff --git a/a b/a
index 0ff3bbb..1dfff85 100644
--- a/a
+++ b/a
@@ -20 +20 @@
-20
+20y
`,
  ],
  [
    "text=auto stores LF",
    "echo '* text=auto' > .gitattributes; printf 'a\\r\\n' > a; git add .; git cat-file -s :a",
    `2
`,
  ],
  [
    "stash keeps staged, unstaged and untracked work",
    `put a 1
       echo 2 >> a
       git add a
       echo 3 >> a; touch u
       git stash -u
       git status -s
       git stash list
       git stash pop -q --index
       git status -s`,
    `Saved working directory and index state WIP on main: 02b6df5 1
stash@{0}: WIP on main: 02b6df5 1
MM a
?? u
`,
  ],
  [
    "config edits in place",
    `printf '# note\\n[a "B"]\\n\\tc = 1\\n' > f
       git config -f f a.B.d ' x;y'; git config -f f --add a.B.c 2
       git config -f f --get-all a.B.c; cat f`,
    `1
2
# note
[a "B"]
\tc = 1
\td = " x;y"
\tc = 2
`,
  ],
  [
    "aliases expand",
    "put a 1; git -c alias.s='log --format=\"%s!\"' s -1; git -c 'alias.e=!echo hi' e you",
    `1!
hi you
`,
  ],
  [
    "bytes that are not UTF-8 survive",
    `printf 'caf\\xe9\\n' > "$(printf 'n\\xe9')"; git add .
       git commit -qm x
       git ls-files -s; rm n*
       git checkout -q .; cat n* | od -An -tx1`,
    `100644 6f83395d973c448cdb70a7b21f7fc8018797acf6 0\t"n\\351"
 63 61 66 e9 0a
`,
  ],
]);
