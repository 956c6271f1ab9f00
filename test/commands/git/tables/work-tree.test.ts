import { repositoryScripts } from "../support.js";

const GIVEN = `put a one; put d/b two
`;

repositoryScripts([
  [
    "status in full",
    `${GIVEN}git mv a z; echo x >> d/b; mkdir n; touch n/f; git status`,
    'On branch main\nChanges to be committed:\n  (use "git restore --staged <file>..." to unstage)\n\trenamed:    a -> z\n\nChanges not staged for commit:\n  (use "git add <file>..." to update what will be committed)\n  (use "git restore <file>..." to discard changes in working directory)\n\tmodified:   d/b\n\nUntracked files:\n  (use "git add <file>..." to include in what will be committed)\n\tn/\n\n',
  ],
  [
    "status before the first commit",
    "touch a b; git add a; git status; git status -sb",
    'On branch main\n\nNo commits yet\n\nChanges to be committed:\n  (use "git rm --cached <file>..." to unstage)\n\tnew file:   a\n\nUntracked files:\n  (use "git add <file>..." to include in what will be committed)\n\tb\n\n## No commits yet on main\nA  a\n?? b\n',
  ],
  [
    "status for programs",
    `${GIVEN}git mv a z; rm d/b; touch 'sp ace' é; git status --porcelain=v2 --branch; git status -z | tr '\\0' ,
     git status -s --no-renames`,
    '# branch.oid bd79d189e93e862b57b675a7786b8d3399c9cfcd\n# branch.head main\n1 .D N... 100644 100644 000000 f719efd430d52bcfc8566a43b2eb655688d38871 f719efd430d52bcfc8566a43b2eb655688d38871 d/b\n2 R. N... 100644 100644 100644 5626abf0f72e58d7a153368ba57db4c673c0e171 5626abf0f72e58d7a153368ba57db4c673c0e171 R100 z\ta\n? sp ace\n? "\\303\\251"\n D d/b,R  z,a,?? sp ace,?? é,D  a\n D d/b\nA  z\n?? "sp ace"\n?? "\\303\\251"\n',
  ],
  [
    "status of new and ignored files",
    `${GIVEN}mkdir n out; touch n/f n/g.o out/h.o; echo '*.o' > .git/info/exclude; git status -s --ignored
     git status -suall; git status -suno; cd d; git status -s`,
    "?? n/\n!! n/g.o\n!! out/\n?? n/f\n?? ../n/\n",
  ],
  [
    "add chooses what to stage",
    `${GIVEN}echo x >> a; rm d/b; touch n; git add -n .; git add --ignore-removal -n .; git add -uv
     git add --chmod=+x n; git ls-files -s --abbrev n`,
    "add 'a'\nremove 'd/b'\nadd 'n'\nadd 'a'\nadd 'n'\nadd 'a'\nremove 'd/b'\n100755 e69de29 0\tn\n",
  ],
  [
    "add refuses what is ignored or missing",
    "echo '*.o' > .gitignore; touch a.o; git add a.o; echo $?; git add none; echo $?; git add -f a.o; git status -s",
    "1\n128\nA  a.o\n?? .gitignore\n",
  ],
  [
    "add -N records the intent",
    `${GIVEN}echo x > n; git add -N n; git status -s; git diff --stat; git diff --cached --stat`,
    " A n\n n | 1 +\n 1 file changed, 1 insertion(+)\n",
  ],
  [
    "add -p stages the chosen hunks",
    `seq 20 > f; git add f; sed -i '1s/$/a/; $s/$/z/' f; printf 'n\\ny\\n' | git add -p > /dev/null
     git diff -U0 | tail -2`,
    "-1\n+1a\n",
  ],
  [
    "add -p splits a hunk",
    "seq 5 > f; git add f; sed -i '1s/$/a/; $s/$/z/' f; printf 's\\ny\\nq\\n' | git add -p > /dev/null; git show :f",
    "1a\n2\n3\n4\n5\n",
  ],
  [
    "rm guards changes",
    `${GIVEN}echo x >> a; git rm a; echo $?; git rm d; echo $?; git rm -rn d; git rm --cached a; git rm -r d
     git rm --ignore-unmatch none; ls; git status -s`,
    "1\n128\nrm 'd/b'\nrm 'a'\nrm 'd/b'\na\nD  a\nD  d/b\n?? a\n",
  ],
  [
    "mv guards its target",
    `${GIVEN}git mv a d/b; echo $?; git mv -n a d; git mv -k none a d; git mv -v d e; git mv -f e/a e/b
     git status -s; touch n; git mv n m; echo $?`,
    "128\nChecking rename of 'a' to 'd/a'\nRenaming a to d/a\nRenaming d to e\nRenaming d/a to e/a\nRenaming d/b to e/b\nD  d/b\nR  a -> e/b\n128\n",
  ],
  [
    "restore from the index or a commit",
    `${GIVEN}echo x >> a; git add a; echo y >> a; git restore a; cat a; git restore --staged a; git status -s
     git restore -SW --source=HEAD~ .; git status -s`,
    "one\nx\n M a\nD  d/b\n",
  ],
  [
    "clean",
    `${GIVEN}echo '*.o' > .git/info/exclude; mkdir n; touch n/f x.o y z; git clean; echo $?; git clean -n
     git clean -ndx -e z; git clean -fX; git clean -fdq; ls`,
    "128\nWould remove y\nWould remove z\nWould remove n/\nWould remove x.o\nWould remove y\nRemoving x.o\na\nd\n",
  ],
  [
    "commit reports what it did",
    `${GIVEN}git mv a z; git rm -q d/b; echo x > n; git add n; git commit -m 'three kinds'; git commit -m empty; echo $?`,
    "[main 1fff5d8] three kinds\n 3 files changed, 1 insertion(+), 1 deletion(-)\n delete mode 100644 d/b\n create mode 100644 n\n rename a => z (100%)\nOn branch main\nnothing to commit, working tree clean\n1\n",
  ],
  [
    "commit takes only the named paths, or adds them",
    `${GIVEN}echo x | tee -a a >> d/b; git add a; git commit -qm only d/b; git status -s; echo y >> d/b
     git commit -qim both d/b; git show --format=%s --name-only`,
    "M  a\nboth\n\na\nd/b\n",
  ],
  [
    "commit sets the author",
    `${GIVEN}git commit -q --allow-empty -sm x --author='Ann <a@example.com>' --date=2001-02-03T04:05:06Z
     git log -1 --format='%an %as %B'; git commit -q --amend --allow-empty --no-edit --reset-author
     git log -1 --format='%an %as'`,
    "Ann 2001-02-03 x\n\nSigned-off-by: Tester <tester@example.com>\n\nTester 2020-02-03\n",
  ],
  [
    "commit cleans its message",
    `c() { printf '\\n# note\\ntext  \\n\\n\\nend\\n' | git commit -q --allow-empty -F- "$@"; git cat-file commit HEAD | tail -n+6 | tr '\\n' '|'; echo; }
     put a 1; c; c --cleanup=strip; c --cleanup=verbatim`,
    "# note|text||end|\ntext||end|\n|# note|text  |||end|\n",
  ],
  [
    "commit needs a message",
    `${GIVEN}git commit --allow-empty -m ''; echo $?; GIT_EDITOR='sed -i 1s/^/edited/' git commit -q --allow-empty
     git commit -q --allow-empty -C HEAD~; git log -2 --format=%s`,
    "1\ntwo\nedited\n",
  ],
  [
    "commit --dry-run changes nothing",
    `${GIVEN}echo x >> a; git commit -a --short; git commit --dry-run > /dev/null; echo $?; git status -s`,
    "M  a\n1\n M a\n",
  ],
  [
    "hooks may refuse or rewrite a commit",
    `${GIVEN}printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/pre-commit
     printf '#!/bin/sh\\necho hooked > "$1"\\n' > .git/hooks/commit-msg; chmod +x .git/hooks/*-{commit,msg}
     c() { git commit -q --allow-empty "$@"; echo $? $(git log -1 --format=%s); }; c -m x; c -nm y
     rm .git/hooks/pre-commit; c -m z`,
    "1 two\n0 y\n0 hooked\n",
  ],
  [
    "reset, soft to hard",
    `${GIVEN}git reset --soft HEAD~; git status -s; git reset; git status -s; git reset --hard ORIG_HEAD
     echo x >> a; git add a; git reset -- a`,
    "A  d/b\n?? d/\nHEAD is now at 7a2af3c one\nUnstaged changes after reset:\nM\ta\n",
  ],
  [
    "reset --keep and --merge spare changes",
    `${GIVEN}echo x >> a; git reset --keep HEAD~; git status -s; git reset --merge ORIG_HEAD; git status -s
     echo y >> d/b; git reset --keep HEAD~; echo $?`,
    " M a\n M a\n128\n",
  ],
  [
    "stash keeps a stack",
    `${GIVEN}echo x >> a; git stash; echo y >> d/b; git stash push -qm named; git stash list
     git stash show stash@{1}; git stash show -p | tail -1; git stash drop -q; git stash pop -q
     git status -s; git stash pop; echo $?`,
    "Saved working directory and index state WIP on main: bd79d18 two\nstash@{0}: On main: named\nstash@{1}: WIP on main: bd79d18 two\n a | 1 +\n 1 file changed, 1 insertion(+)\n+y\n M a\n1\n",
  ],
  [
    "stash and the index",
    `${GIVEN}echo x >> a; git add a; echo y >> d/b; git stash -q --keep-index; git status -s; git reset -q --hard
     git stash apply -q --index; git status -s; git stash -q --staged; git status -s; git stash clear
     git stash list`,
    "M  a\nM  a\n M d/b\n M d/b\n",
  ],
  [
    "stash of new files, and of paths",
    `${GIVEN}echo x | tee -a a n >> d/b; git stash push -q -- d; git status -s; git stash -qu; git status -s
     git stash branch topic > /dev/null; git status -sb`,
    " M a\n?? n\n## topic\n M a\n?? n\n",
  ],
  [
    "a stash that conflicts is kept",
    `${GIVEN}echo x >> a; git stash -q; put a y; git stash pop -q; echo $?; cat a; git stash list | wc -l`,
    "Auto-merging a\nCONFLICT (content): Merge conflict in a\nThe stash entry is kept in case you need it again.\n1\none\n<<<<<<< Updated upstream\ny\n=======\nx\n>>>>>>> Stashed changes\n1\n",
  ],
  [
    "config reads types",
    `git config a.n 2k; git config a.b yes; git config a.p '~/x'; git config --int a.n
     git config --type=bool a.b; git config --path a.p; git config --default d a.none; git config a.none
     echo $?; git config --bool a.p; echo $?`,
    "2048\ntrue\n/home/user/x\nd\n1\n128\n",
  ],
  [
    "config keeps several values",
    `git config --add a.v 1; git config --add a.v 2; git config a.v 3; echo $?; git config --get-all a.v
     git config --unset a.v 1; git config --replace-all a.v 4; git config --get-regexp '^a\\.'
     git config --unset-all a.v; git config --unset a.v; echo $?`,
    "5\n1\n2\na.v 4\n5\n",
  ],
  [
    "config edits sections",
    `git config -f c 'x.Sub Name.Key' 'a # b'; git config -f c y.k v; git config -f c --rename-section y z
     cat c; git config -f c --remove-section z; git config -f c -l --name-only
     git config -f c -lz --show-origin | tr '\\0\\n' ,=; git config nodot 1; echo $?`,
    '[x "Sub Name"]\n\tKey = "a # b"\n[z]\n\tk = v\nx.Sub Name.key\nfile:c,x.Sub Name.key=a # b,2\n',
  ],
  [
    "worktree",
    `${GIVEN}git worktree add -q ../w -b topic; git -C ../w status -sb; git worktree list --porcelain
     git switch topic; echo $?; touch ../w/n; git worktree remove ../w; echo $?
     git worktree remove --force ../w; git worktree list`,
    "## topic\nworktree /home/user/repo\nHEAD bd79d189e93e862b57b675a7786b8d3399c9cfcd\nbranch refs/heads/main\n\nworktree /home/user/w\nHEAD bd79d189e93e862b57b675a7786b8d3399c9cfcd\nbranch refs/heads/topic\n\n128\n128\n/home/user/repo  bd79d18 [main]\n",
  ],
  [
    "worktree prune forgets a removed one",
    `${GIVEN}git worktree add -q --detach ../w; git -C ../w rev-parse --git-dir --git-common-dir; rm -r ../w
     git worktree prune; git worktree list`,
    "/home/user/repo/.git/worktrees/w\n/home/user/repo/.git\n/home/user/repo  bd79d18 [main]\n",
  ],
  [
    "archive",
    `${GIVEN}git archive --prefix=p/ HEAD | tar t; git archive -o ../x.zip HEAD d; unzip -p ../x.zip
     git archive --format=tgz HEAD:d | tar tz`,
    "p/\np/a\np/d/\np/d/b\ntwo\nb\n",
  ],
]);
