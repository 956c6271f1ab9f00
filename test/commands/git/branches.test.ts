// What each script must print was taken from git 2.39.
import { repositoryScripts } from "./support.js";

repositoryScripts([
  [
    "switching refuses to lose work",
    `put a 1
       git switch -qc b; put a 2; put n new
       git switch -q main; echo x | tee -a a n >/dev/null
       git switch b 2>&1; cat a n`,
    `error: Your local changes to the following files would be overwritten by checkout:
\ta
Please commit your changes or stash them before you switch branches.
error: The following untracked working tree files would be overwritten by checkout:
\tn
Please move or remove them before you switch branches.
Aborting
1
x
x
`,
  ],
  [
    "a conflict is marked, shown and resolved",
    `put a 1
       git switch -qc b; put a theirs
       git switch -q main; put a ours
       git merge b
       git status
       git diff
       git checkout -q --ours a
       git commit -qa --no-edit
       git log -1 --format='%h %p %s'`,
    `Auto-merging a
CONFLICT (content): Merge conflict in a
Automatic merge failed; fix conflicts and then commit the result.
On branch main
You have unmerged paths.
  (fix conflicts and run "git commit")
  (use "git merge --abort" to abort the merge)

Unmerged paths:
  (use "git add <file>..." to mark resolution)
\tboth modified:   a

no changes added to commit (use "git add" and/or "git commit -a")
diff --cc a
index 28caf4d,bcb8e9e..0000000
--- a/a
+++ b/a
@@@ -1,2 -1,2 +1,6 @@@
  1
++<<<<<<< HEAD
 +ours
++=======
+ theirs
++>>>>>>> b
fb67e61 81e4394 69ecb55 Merge branch 'b'
`,
  ],
  [
    "a merge follows a rename",
    `seq 9 > a; put x 1
       git switch -qc b
       git mv a c
       git commit -qm mv
       git switch -q main; put a 10
       git merge b --no-edit; tail -1 c`,
    `Merge made by the 'ort' strategy.
 a => c | 0
 1 file changed, 0 insertions(+), 0 deletions(-)
 rename a => c (100%)
10
`,
  ],
  [
    "aborting a merge keeps other edits",
    `put a 1; put k 1
       git switch -qc b
       git rm -q a
       git commit -qm rm
       git switch -q main; put a 2
       echo mine >> k
       git merge b
       git merge --abort
       git status -s`,
    `CONFLICT (modify/delete): a deleted in b and modified in HEAD.  Version HEAD of a left in tree.
Automatic merge failed; fix conflicts and then commit the result.
 M k
`,
  ],
  [
    "rebase stops at a conflict and goes on",
    `put a 1
       git switch -qc b; put a theirs; put c more
       git switch -q main; put a ours
       git rebase main b; echo both > a
       git add a; GIT_EDITOR=true git rebase --continue
       git log --oneline
       git status -sb`,
    `Auto-merging a
CONFLICT (content): Merge conflict in a
[detached HEAD 5a62328] theirs
 1 file changed, 1 insertion(+), 2 deletions(-)
2b94d40 more
5a62328 theirs
81e4394 ours
02b6df5 1
## b
`,
  ],
  [
    "rebase folds in fixups",
    `put a 1; put b two; put c three; put b 'fixup! two'; GIT_SEQUENCE_EDITOR=: git rebase -qi --autosquash HEAD~3
       git log --oneline --name-only`,
    `9103bd8 three
c
c18c21d two
b
02b6df5 1
a
`,
  ],
  [
    "cherry-pick and revert",
    `put a 1
       git switch -qc b; put b 2; put c 3
       git switch -q main; put d 4
       git cherry-pick -x ..b
       git revert --no-edit HEAD~; ls`,
    `[main 0f422f7] 2
 Date: Mon Feb 3 04:05:06 2020 +0100
 1 file changed, 1 insertion(+)
 create mode 100644 b
[main 5cbd65d] 3
 Date: Mon Feb 3 04:05:06 2020 +0100
 1 file changed, 1 insertion(+)
 create mode 100644 c
[main 66670fa] Revert "2"
 Date: Mon Feb 3 04:05:06 2020 +0100
 1 file changed, 1 deletion(-)
 delete mode 100644 b
a
c
d
`,
  ],
  [
    "patches survive the mail",
    `put a 1
       printf '\\0\\1' > bin; put a 'zwölf'; git format-patch -1
       git reset -q --hard HEAD~
       git am 0001*
       git rev-parse HEAD`,
    `0001-zw-lf.patch
Applying: zwölf
e19c8df2e0796ecd0ce652e15ebcc169bdbe9479
`,
  ],
  [
    "a patch that does not fit changes nothing",
    `put a 1; put b 2
       echo x | tee -a a b >/dev/null
       git diff > ../p
       git checkout -q .
       echo y > b
       git apply ../p
       echo $?; cat a`,
    `1
1
`,
  ],
  [
    "clones push and pull",
    `put a 1
       cd ..
       git clone -q --bare repo hub
       git clone -q hub x
       git clone -q hub y
       (cd x; put b 2; git push -q)
       cd y; put c 3
       git push
       echo $?
       git fetch -q
       git status -sb
       git pull -q --rebase
       git push -q
       git log --oneline --decorate
       git ls-remote origin`,
    `1
## main...origin/main [ahead 1, behind 1]
e957bfb (HEAD -> main, origin/main, origin/HEAD) 3
d728659 2
02b6df5 1
e957bfb5d049035c272e5a87f1fb6689ef9e0f15\tHEAD
e957bfb5d049035c272e5a87f1fb6689ef9e0f15\trefs/heads/main
`,
  ],
  [
    "a shallow clone deepens",
    `put a 1; put a 2
       git clone -q --depth 1 "file://$PWD" ../s
       cd ../s
       git log --oneline
       git fetch -q --unshallow
       git rev-list --count HEAD`,
    `3ca753a 2
2
`,
  ],
  [
    "work trees share branches",
    "put a 1; git worktree add -q ../w; (cd ../w; put a 2); git branch -v; git switch w; echo $?",
    `* main 02b6df5 1
+ w    3ca753a 2
128
`,
  ],
]);
