import { repositoryScripts } from "../support.js";

const GIVEN = `put a base; git switch -qc side; put a theirs; put s extra; git switch -q main; put a ours
`;

repositoryScripts([
  [
    "branch lists and filters",
    `${GIVEN}git branch old main~; git branch -v; git branch --merged; git branch --no-merged
     git branch --contains side~; git branch --points-at old; git branch -l 's*'
     git branch --sort=-refname --format='%(refname:short)'; git branch --show-current`,
    "* main 9f5d218 ours\n  old  cbad5da base\n  side 0a2725a extra\n* main\n  old\n  side\n  side\n  old\n  side\nside\nold\nmain\nmain\n",
  ],
  [
    "branch deletes, renames and copies",
    `${GIVEN}git branch -d side; echo $?; git branch -c side copy; git branch -m side copy; echo $?
     git branch -M side copy; git branch -D copy; git branch -m trunk; git branch -d trunk; echo $?
     git branch`,
    "1\n128\nDeleted branch copy (was 0a2725a).\n1\n* trunk\n",
  ],
  [
    "branch tracks another",
    `${GIVEN}git branch -u side; git branch -vv; git status -sb; git status | head -3; git branch --unset-upstream
     git branch --track t side; git config branch.t.merge`,
    "branch 'main' set up to track 'side'.\n* main 9f5d218 [side: ahead 1, behind 2] ours\n  side 0a2725a extra\n## main...side [ahead 1, behind 2]\nOn branch main\nYour branch and 'side' have diverged,\nand have 1 and 2 different commits each, respectively.\nbranch 't' set up to track 'side'.\nrefs/heads/side\n",
  ],
  [
    "tag lists, sorts and deletes",
    `${GIVEN}git tag v10; git tag -m 'a note' v9 side; git tag v10 side; echo $?; git tag -n
     git tag --sort=v:refname; git tag --contains side; git tag -f v10 side; git tag --points-at side
     git tag -d v9; git tag -l 'v*'`,
    "128\nv10             ours\nv9              a note\nv9\nv10\nv9\nUpdated tag 'v10' (was 9f5d218)\nv10\nv9\nDeleted tag 'v9' (was 94c80f7)\nv10\n",
  ],
  [
    "switch carries changes or refuses",
    `${GIVEN}echo x >> a; git switch side; echo $?; git switch -c new; git status -sb; git switch -f side
     git switch -; git status -sb; git switch -C side; git log -1 --format=%s`,
    "1\n## new\n M a\n## new\nours\n",
  ],
  [
    "checkout -m merges changes into the other branch",
    `${GIVEN}echo x >> a; git checkout -qm side; git status -s; cat a`,
    "UU a\nbase\n<<<<<<< side\ntheirs\n=======\nours\nx\n>>>>>>> local\n",
  ],
  [
    "checkout spares an untracked file",
    `${GIVEN}echo mine > s; git checkout side; echo $?; cat s; git checkout side -- s; git status -s`,
    "1\nmine\nA  s\n",
  ],
  [
    "orphans and a detached HEAD",
    `${GIVEN}git checkout -q side~; git branch | head -1; git status | head -1; git checkout -q --orphan o
     git status -s; git switch -qf main; git switch -q --orphan p; ls; git log; echo $?`,
    "* (HEAD detached at fbf3c02)\nHEAD detached at fbf3c02\nA  a\n128\n",
  ],
  [
    "a conflict",
    `${GIVEN}git merge side; echo $?; git status; git ls-files -u --abbrev; git diff`,
    'Auto-merging a\nCONFLICT (content): Merge conflict in a\nAutomatic merge failed; fix conflicts and then commit the result.\n1\nOn branch main\nYou have unmerged paths.\n  (fix conflicts and run "git commit")\n  (use "git merge --abort" to abort the merge)\n\nChanges to be committed:\n\tnew file:   s\n\nUnmerged paths:\n  (use "git add <file>..." to mark resolution)\n\tboth modified:   a\n\n100644 df967b9 1\ta\n100644 35096ec 2\ta\n100644 fb54350 3\ta\ndiff --cc a\nindex 35096ec,fb54350..0000000\n--- a/a\n+++ b/a\n@@@ -1,2 -1,2 +1,6 @@@\n  base\n++<<<<<<< HEAD\n +ours\n++=======\n+ theirs\n++>>>>>>> side\n',
  ],
  [
    "a conflict is settled and committed",
    `${GIVEN}git merge -q side > /dev/null; git commit -m x > /dev/null; echo $?; git checkout --theirs a; cat a
     git checkout --conflict=diff3 a; cat a; echo both > a; git add a; GIT_EDITOR=true git merge --continue
     git show --format=%s`,
    "128\nbase\ntheirs\nbase\n<<<<<<< ours\nours\n||||||| base\n=======\ntheirs\n>>>>>>> theirs\n[main f36ba8b] Merge branch 'side'\nMerge branch 'side'\n\ndiff --cc a\nindex 35096ec,fb54350..49f33a8\n--- a/a\n+++ b/a\n@@@ -1,2 -1,2 +1,1 @@@\n--base\n- ours\n -theirs\n++both\n",
  ],
  [
    "merge --abort",
    `${GIVEN}git merge side > /dev/null; git merge --abort; git status -s; cat a; git merge --abort; echo $?`,
    "base\nours\n128\n",
  ],
  [
    "merge prefers a side",
    `${GIVEN}git merge -X theirs --no-edit side; cat a; git reset -q --hard HEAD~
     git merge -s ours --log --no-edit side; ls; git log -1 --format=%B`,
    "Auto-merging a\nMerge made by the 'ort' strategy.\n a | 2 +-\n s | 1 +\n 2 files changed, 2 insertions(+), 1 deletion(-)\n create mode 100644 s\nbase\ntheirs\nMerge made by the 'ours' strategy.\na\nMerge branch 'side'\n\n* side:\n  extra\n  theirs\n\n",
  ],
  [
    "fast-forwards",
    `${GIVEN}git merge --ff-only side; echo $?; git reset -q --hard HEAD~; git merge side; git merge side
     git reset -q --hard ORIG_HEAD~2; git merge -q --no-ff --no-edit side; git log -1 --format='%s %p'`,
    "128\nUpdating cbad5da..0a2725a\nFast-forward\n a | 1 +\n s | 1 +\n 2 files changed, 2 insertions(+)\n create mode 100644 s\nAlready up to date.\nMerge branch 'side' cbad5da 0a2725a\n",
  ],
  [
    "--squash and --no-commit stop before the commit",
    `${GIVEN}git merge -Xours --squash side > /dev/null; git status -s; head -1 .git/SQUASH_MSG; git reset -q --hard
     git merge -Xours --no-commit side > /dev/null; git status | sed -n 2p`,
    "A  s\nSquashed commit of the following:\nAll conflicts fixed but you are still merging.\n",
  ],
  [
    "unrelated histories",
    `${GIVEN}git switch -q --orphan o; put n new; git merge main; echo $?
     git merge -q --no-edit --allow-unrelated-histories main; ls`,
    "128\na\nn\n",
  ],
  [
    "an edit follows a rename",
    `seq 20 > a; put a 21; git switch -qc side; git mv a b; git commit -qm mv; git switch -q main; put a 22
     git merge -q --no-edit side; ls; tail -1 b`,
    "b\n22\n",
  ],
  [
    "conflicts of deletion and addition",
    `put a 1; put k 0; git switch -qc side; git rm -q a; put n x; git switch -q main; put a 2; put n y
     git merge side; git status -s`,
    "CONFLICT (modify/delete): a deleted in side and modified in HEAD.  Version HEAD of a left in tree.\nAuto-merging n\nCONFLICT (add/add): Merge conflict in n\nAutomatic merge failed; fix conflicts and then commit the result.\nUD a\nAA n\n",
  ],
  [
    "conflicts of renames",
    `seq 20 > a; seq 50 70 > k; put z 0; git switch -qc side; git mv a b; git mv k l; git commit -qm s
     git switch -q main; git mv a c; git rm -q k; git commit -qm m; git merge side; git status -s`,
    "CONFLICT (rename/rename): a renamed to c in HEAD and to b in side.\nCONFLICT (rename/delete): k renamed to l in side, but deleted in HEAD.\nAutomatic merge failed; fix conflicts and then commit the result.\nDD a\nUA b\nAU c\nDU l\n",
  ],
  [
    "a file meets a directory",
    "put z 0; git switch -qc side; put p/f 1; git switch -q main; put p 2; git merge side; git status -s",
    "CONFLICT (file/directory): directory in the way of p from HEAD; moving it to p~HEAD instead.\nAutomatic merge failed; fix conflicts and then commit the result.\nD  p\nA  p/f\nAU p~HEAD\n",
  ],
  [
    "cherry-pick copies commits",
    `${GIVEN}git cherry-pick -xs side; git log -1 --format=%B; git reset -q --hard main~2
     git cherry-pick --ff ..side > /dev/null; git rev-parse HEAD side | uniq | wc -l`,
    "[main b6bcc8c] extra\n Date: Mon Feb 3 04:05:06 2020 +0100\n 1 file changed, 1 insertion(+)\n create mode 100644 s\nextra\n\n(cherry picked from commit 0a2725a25b21e8d1eec311498f1b41cadb7fc385)\nSigned-off-by: Tester <tester@example.com>\n\n1\n",
  ],
  [
    "cherry-pick goes on after a conflict",
    `${GIVEN}git cherry-pick ..side > /dev/null; git status | sed -n 2p; echo both > a; git add a
     GIT_EDITOR=true git cherry-pick --continue > /dev/null; git log --format=%s`,
    "Cherry-pick currently in progress.\nextra\ntheirs\nours\nbase\n",
  ],
  [
    "cherry-pick skips or aborts",
    `${GIVEN}git cherry-pick ..side > /dev/null; git cherry-pick --abort; git status -s
     git cherry-pick ..side > /dev/null; git cherry-pick --skip > /dev/null; git log --format=%s`,
    "extra\nours\nbase\n",
  ],
  [
    "an empty pick stops",
    `${GIVEN}git cherry-pick side > /dev/null; git cherry-pick side > /dev/null; echo $?; git cherry-pick --quit
     git cherry-pick --keep-redundant-commits side > /dev/null; git log -2 --format=%s`,
    "1\nextra\nextra\n",
  ],
  [
    "revert",
    `${GIVEN}git switch -q side; git revert --no-edit HEAD; git log -1 --format=%B; git revert -n HEAD~2
     git status -s; git revert --abort; git status -s`,
    '[side ac9d8ea] Revert "extra"\n Date: Mon Feb 3 04:05:06 2020 +0100\n 1 file changed, 1 deletion(-)\n delete mode 100644 s\nRevert "extra"\n\nThis reverts commit 0a2725a25b21e8d1eec311498f1b41cadb7fc385.\n\nM  a\n',
  ],
  [
    "reverting a merge needs a parent",
    `${GIVEN}git merge -qXours --no-edit side > /dev/null; git revert HEAD; echo $?
     git revert --no-edit -m1 HEAD > /dev/null; ls; git log -1 --format=%b`,
    "128\na\nThis reverts commit db1391513b25c1f7ef389f9e1edaa0941be22bda, reversing\nchanges made to 9f5d218ba7d990cd18deffb363a15daebec56722.\n\n",
  ],
  [
    "rebase goes on after a conflict",
    `${GIVEN}git rebase main side > /dev/null; echo $?; git status | head -6; echo both > a; git add a
     GIT_EDITOR=true git rebase --continue > /dev/null; git log --format=%s; git status -sb`,
    '1\ninteractive rebase in progress; onto 9f5d218\nLast command done (1 command done):\n   pick fbf3c02 theirs\nNext command to do (1 remaining command):\n   pick 0a2725a extra\n  (use "git rebase --edit-todo" to view and edit)\nextra\ntheirs\nours\nbase\n## side\n',
  ],
  [
    "rebase skips or aborts",
    `${GIVEN}git rebase main side > /dev/null; git rebase --abort; git log --format=%s; git rebase main > /dev/null
     git rebase --skip; git log --format=%s`,
    "extra\ntheirs\nbase\nextra\nours\nbase\n",
  ],
  [
    "rebase --onto, with a command after each step",
    `${GIVEN}git rebase -q --onto main side~ side --signoff -x 'git log -1 --format=%B'; git log --format=%s`,
    "extra\n\nSigned-off-by: Tester <tester@example.com>\n\nextra\nours\nbase\n",
  ],
  [
    "rebase needs a clean tree, or --autostash",
    `${GIVEN}git switch -q side; echo x >> s; git rebase main; echo $?
     git rebase -q -Xtheirs --autostash main > /dev/null; git status -s; cat a`,
    "1\n M s\nbase\ntheirs\n",
  ],
  [
    "rebase -i follows its list",
    `for n in 0 1 2 3 4 5; do put f$n c$n; done
     GIT_EDITOR='sed -i s/^c1/C1/' GIT_SEQUENCE_EDITOR="sed -i '1s/pick/reword/; 2s/pick/drop/; 4s/pick/squash/; 5s/pick/fixup/'" git rebase -qi HEAD~5 > /dev/null
     git log --format=%B --name-only`,
    "c3\n\nc4\n\n\nf3\nf4\nf5\nC1\n\n\nf1\nc0\n\n\nf0\n",
  ],
  [
    "rebase -i stops to edit",
    `for n in 0 1 2; do put f$n c$n; done
     GIT_SEQUENCE_EDITOR="sed -i '1s/pick/edit/; 2a break'" git rebase -qi HEAD~2
     git commit -q --amend -m changed; git rebase --continue; git rebase --continue; git log --format=%s
     git status -sb`,
    "c2\nchanged\nc0\n## main\n",
  ],
  [
    "--autosquash folds fixups in",
    `put z 0; put a 1; put b 2; echo x >> a; git commit -qa --fixup HEAD~; git log -1 --format=%s
     GIT_SEQUENCE_EDITOR=: git rebase -qi --autosquash HEAD~3; git log --format=%s; git show HEAD~:a`,
    "fixup! 1\n2\n1\n0\n1\nx\n",
  ],
  [
    "switch says where it is and what it leaves behind",
    `${GIVEN}git switch side 2>&1; git switch side 2>&1; git switch -d 2>&1; put x lost; git switch main 2>&1 | head -4`,
    "Switched to branch 'side'\nAlready on 'side'\nHEAD is now at 0a2725a extra\nWarning: you are leaving 1 commit behind, not connected to\nany of your branches:\n\n  42f7fe8 lost\n",
  ],
  [
    "switch makes a branch from a remote's",
    `${GIVEN}git clone -q . ../c; cd ../c; git switch --no-guess side; echo $?; git switch side; git status -sb`,
    "128\nbranch 'side' set up to track 'origin/side'.\n## side...origin/side\n",
  ],
]);
