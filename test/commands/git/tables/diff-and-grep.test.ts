import { repositoryScripts } from "../support.js";

const GIVEN = `mkdir -p src/deep
printf 'int one(void)\\n{\\n  a = 1;\\n  b = 2;\\n  return a;\\n}\\n\\nint two(void)\\n{\\n  return 0;\\n}\\n' > src/m.c
echo 'Return to sender' > note; echo 'a returned item' > src/deep/x; git add .; git commit -qm start
`;

repositoryScripts([
  [
    "summaries of a change",
    `${GIVEN}git mv note memo; chmod +x src/m.c; echo more >> src/deep/x; touch new; git add -A
     for o in --name-status --raw --numstat --shortstat --summary --compact-summary --dirstat=files; do git diff --cached $o
     done`,
    "R100\tnote\tmemo\nA\tnew\nM\tsrc/deep/x\nM\tsrc/m.c\n:100644 100644 30de975 30de975 R100\tnote\tmemo\n:000000 100644 0000000 e69de29 A\tnew\n:100644 100644 820e806 34481f5 M\tsrc/deep/x\n:100644 100755 b7aeace b7aeace M\tsrc/m.c\n0\t0\tnote => memo\n0\t0\tnew\n1\t0\tsrc/deep/x\n0\t0\tsrc/m.c\n 4 files changed, 1 insertion(+)\n rename note => memo (100%)\n create mode 100644 new\n mode change 100644 => 100755 src/m.c\n note => memo      | 0\n new (new)         | 0\n src/deep/x        | 1 +\n src/m.c (mode +x) | 0\n 4 files changed, 1 insertion(+)\n  50.0% src/deep/\n",
  ],
  [
    "filters and renames",
    `${GIVEN}git mv note memo; git rm -q src/deep/x; git diff --staged --name-only --diff-filter=D
     git diff --staged --name-only --diff-filter=d; git diff --staged --no-renames --name-status
     git diff --staged -z --name-status | tr '\\0' ,`,
    "src/deep/x\nmemo\nA\tmemo\nD\tnote\nD\tsrc/deep/x\nR100,note,memo,D,src/deep/x,",
  ],
  [
    "a rename with changes, and a copy",
    `${GIVEN}git mv src/m.c src/n.c; echo // >> src/n.c; git diff HEAD --stat; git diff HEAD -U0
     git diff HEAD -M99% --name-status; git commit -qam n; cp src/n.c o.c; echo // >> src/n.c; git add .
     git diff HEAD -C --summary`,
    " src/{m.c => n.c} | 1 +\n 1 file changed, 1 insertion(+)\ndiff --git a/src/m.c b/src/n.c\nsimilarity index 96%\nrename from src/m.c\nrename to src/n.c\nindex b7aeace..366fb6e 100644\n--- a/src/m.c\n+++ b/src/n.c\n@@ -11,0 +12 @@ int two(void)\n+//\nD\tsrc/m.c\nA\tsrc/n.c\n copy src/n.c => o.c (100%)\n",
  ],
  [
    "context",
    `${GIVEN}sed -i 's/b = 2/b = 3/' src/m.c; git diff -U1 | tail -n+5; git diff -W -U0 | tail -n+5`,
    "@@ -3,3 +3,3 @@ int one(void)\n   a = 1;\n-  b = 2;\n+  b = 3;\n   return a;\n@@ -1,6 +1,6 @@\n int one(void)\n {\n   a = 1;\n-  b = 2;\n+  b = 3;\n   return a;\n }\n",
  ],
  [
    "prefixes, reversal and relative paths",
    `${GIVEN}echo y > src/deep/x; git diff --no-prefix -R --full-index
     git diff --src-prefix=old/ --dst-prefix=new/ --relative=src | head -1`,
    "diff --git src/deep/x src/deep/x\nindex 975fbec8256d3e8a3797e7a3611380f27c49f4ac..820e8063249b5752d6162063e030923b3a3a36bf 100644\n--- src/deep/x\n+++ src/deep/x\n@@ -1 +1 @@\n-y\n+a returned item\ndiff --git old/deep/x new/deep/x\n",
  ],
  [
    "white space",
    `put a 'x y'
     t() { printf "$1" > a; for o in -w -b --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines; do git diff $o | grep -c '^@@'; done | xargs; }
     t 'xy\\n'; t 'x  y\\n'; t 'x y \\n'; t 'x y\\r\\n'; t 'x y\\n\\n'`,
    "0 1 1 1 1\n0 0 1 1 1\n0 0 0 1 1\n0 0 0 0 1\n1 1 1 1 0\n",
  ],
  [
    "words",
    `${GIVEN}echo 'Return to the owner' > note; git diff --word-diff | tail -1
     git diff --word-diff=porcelain | tail -n+6; git diff --color-words | tail -1 | cat -v
     git diff --word-diff-regex=. | tail -1`,
    "Return to [-sender-]{+the owner+}\n Return to \n-sender\n+the owner\n~\nReturn to ^[[31msender^[[m^[[32mthe owner^[[m\nReturn to [-s-]{+th+}e{+ ow+}n[-d-]er\n",
  ],
  [
    "colour marks trailing blanks",
    `${GIVEN}echo 'new ' >> note; git diff --color | cat -v; git diff --check; echo $?`,
    "^[[1mdiff --git a/note b/note^[[m\n^[[1mindex 30de975..c48eef7 100644^[[m\n^[[1m--- a/note^[[m\n^[[1m+++ b/note^[[m\n^[[36m@@ -1 +1,2 @@^[[m\n Return to sender^[[m\n^[[32m+^[[m^[[32mnew^[[m^[[41m ^[[m\nnote:2: trailing whitespace.\n+new \n2\n",
  ],
  [
    "binary files",
    `printf 'a\\0b' > f; git add f; git commit -qm f; printf 'a\\0c' > f; git diff; git diff --stat
     git diff --numstat; git diff --binary > ../p; git checkout -q f; git apply ../p; cat -v f`,
    "diff --git a/f b/f\nindex 20b5be9..88f3700 100644\nBinary files a/f and b/f differ\n f | Bin 3 -> 3 bytes\n 1 file changed, 0 insertions(+), 0 deletions(-)\n-\t-\tf\na^@c",
  ],
  [
    "links, modes and a missing newline",
    "put a 1; put b 2; rm a; ln -s b a; chmod +x b; printf 3 >> b; git diff; git status -s",
    "diff --git a/a b/a\ndeleted file mode 100644\nindex d00491f..0000000\n--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\ndiff --git a/a b/a\nnew file mode 120000\nindex 0000000..63d8dbd\n--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+b\n\\ No newline at end of file\ndiff --git a/b b/b\nold mode 100644\nnew mode 100755\nindex 0cfbf08..1234e84\n--- a/b\n+++ b/b\n@@ -1 +1,2 @@\n 2\n+3\n\\ No newline at end of file\n T a\n M b\n",
  ],
  [
    "a narrow stat is scaled",
    `mkdir -p a/rather/long; seq 300 > a/rather/long/name.txt; seq 30 > b; touch c; git add .
     git diff --cached --stat=40; git diff --cached --stat=60,10,1`,
    " a/rather/long/name.txt | 300 +++++++++\n b                      |  30 +\n c                      |   0\n 3 files changed, 330 insertions(+)\n ...ame.txt | 300 +++++++++++++++++++++++++++++++++++++++++\n ...\n 3 files changed, 330 insertions(+)\n",
  ],
  [
    "algorithms",
    `printf '%s\\n' a x x x b > f; git add f; printf '%s\\n' b x x x a > f
     for o in --minimal --patience --histogram; do git diff $o | tail -n+6 | xargs; done`,
    "-a +b x x x -b +a\n-a -x -x -x b +x +x +x +a\n-a -x -x -x b +x +x +x +a\n",
  ],
  [
    "three dots compare with the merge base",
    `put a 1; git switch -qc side; put b 2; git switch -q main; put c 3; git diff --name-status main..side
     git diff --name-status main...side; git diff --name-status --merge-base side
     git diff main:a side:b | tail -2`,
    "A\tb\nD\tc\nA\tb\nA\tc\n-1\n+2\n",
  ],
  [
    "files outside a repository",
    `cd ..; mkdir x y; echo 1 > x/f; echo 2 > y/f; echo 3 > y/g; git diff --no-index x y; echo $?
     git diff --no-index --stat x/f x/f; echo $?`,
    "diff --git a/x/f b/y/f\nindex d00491f..0cfbf08 100644\n--- a/x/f\n+++ b/y/f\n@@ -1 +1 @@\n-1\n+2\ndiff --git a/y/g b/y/g\nnew file mode 100644\nindex 0000000..00750ed\n--- /dev/null\n+++ b/y/g\n@@ -0,0 +1 @@\n+3\n1\n0\n",
  ],
  [
    "the exit status and --output",
    `${GIVEN}git diff --exit-code; echo $?; echo x > note; git diff --quiet; echo $?
     git diff --stat --output=../out; cat ../out`,
    "0\n1\n note | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n",
  ],
  [
    "grep's kinds of pattern",
    `${GIVEN}git grep -n return; git grep -iw return -- note src/deep; git grep -E 'one|two'; git grep -F 'a = 1'
     git grep -oP '\\d(?=;)'; git grep zebra; echo $?`,
    "src/deep/x:1:a returned item\nsrc/m.c:5:  return a;\nsrc/m.c:10:  return 0;\nnote:Return to sender\nsrc/m.c:int one(void)\nsrc/m.c:int two(void)\nsrc/m.c:  a = 1;\nsrc/m.c:1\nsrc/m.c:2\nsrc/m.c:0\n1\n",
  ],
  [
    "grep lists and counts",
    `${GIVEN}git grep -l return; git grep -L return; git grep -c return; git grep -zl int | tr '\\0' ,
     git grep -hv ' ' src/m.c | xargs; git grep -m1 --column return src/m.c`,
    "src/deep/x\nsrc/m.c\nnote\nsrc/deep/x:1\nsrc/m.c:2\nsrc/m.c,{ } { }\nsrc/m.c:3:  return a;\n",
  ],
  [
    "grep combines patterns",
    `${GIVEN}git grep -e return --and --not -e 0; git grep -l --all-match -e return -e int`,
    "src/deep/x:a returned item\nsrc/m.c:  return a;\nsrc/m.c\n",
  ],
  [
    "grep shows context",
    `${GIVEN}git grep -n -B1 -A1 'return [a0]'; git grep -p 'b ='; git grep -hW 'return 0'
     git grep --heading --break -n return`,
    "src/m.c-4-  b = 2;\nsrc/m.c:5:  return a;\nsrc/m.c-6-}\n--\nsrc/m.c-9-{\nsrc/m.c:10:  return 0;\nsrc/m.c-11-}\nsrc/m.c=int one(void)\nsrc/m.c:  b = 2;\nint two(void)\n{\n  return 0;\n}\nsrc/deep/x\n1:a returned item\n\nsrc/m.c\n5:  return a;\n10:  return 0;\n",
  ],
  [
    "grep searches commits, the index and new files",
    `${GIVEN}echo staged > note; git add note; echo loose | tee note > new; git grep sender HEAD
     git grep --cached staged; git grep loose; git grep --untracked loose`,
    "HEAD:note:Return to sender\nnote:staged\nnote:loose\nnew:loose\nnote:loose\n",
  ],
  [
    "grep by directory and depth",
    `${GIVEN}git grep -il --max-depth=1 return; cd src; git grep -l return; git grep -l --full-name return`,
    "note\nsrc/m.c\ndeep/x\nm.c\nsrc/deep/x\nsrc/m.c\n",
  ],
  [
    "grep of binary files, and in colour",
    `printf 'key\\0\\n' > b; echo 'a key' > t; git add .; git grep key; git grep -I key; git grep -ac key
     git grep --color -n key t | cat -v`,
    "Binary file b matches\nt:a key\nt:a key\nb:1\nt:1\n^[[35mt^[[m^[[36m:^[[m^[[32m1^[[m^[[36m:^[[ma ^[[1;31mkey^[[m\n",
  ],
]);
