import { repositoryScripts } from "../support.js";

const GIVEN = `put a one; put d/b two; git tag v1; git switch -qc side; put d/e/c three; git switch -q main; put a four
git tag -am note v2
`;

repositoryScripts([
  [
    "ls-tree lists one level, or all",
    `${GIVEN}git ls-tree --abbrev side; git ls-tree -r --name-only side; git ls-tree -rt --name-only side
     git ls-tree -rd --name-only side`,
    "100644 blob 5626abf\ta\n040000 tree 67dcafa\td\na\nd/b\nd/e/c\na\nd\nd/b\nd/e\nd/e/c\nd\nd/e\n",
  ],
  [
    "ls-tree with sizes, ids alone and NULs",
    `${GIVEN}git ls-tree -l --abbrev=4 HEAD; git ls-tree --object-only --abbrev HEAD
     git ls-tree -z --name-only HEAD | tr '\\0' ,`,
    "100644 blob a9c7       9\ta\n040000 tree 7f69       -\td\na9c7698\n7f69515\na,d,",
  ],
  [
    "ls-tree takes paths from where it runs",
    `${GIVEN}git ls-tree --name-only side d; git ls-tree --name-only side d/; cd d
     for o in '' --full-name --full-tree; do git ls-tree --name-only $o side; done`,
    "d\nd/b\nd/e\nb\ne\nd/b\nd/e\na\nd\n",
  ],
  ["ls-tree needs a tree", `${GIVEN}git ls-tree HEAD:a; echo $?; git ls-tree none; echo $?`, "128\n128\n"],
  [
    "write-tree stores the index",
    "git write-tree; mkdir d; echo x > d/f; git add d; git ls-tree -r $(git write-tree)",
    "4b825dc642cb6eb9a060e54bf8d69288fbee4904\n100644 blob 587be6b4c3f93f93c489c0111bba5596147a26cb\td/f\n",
  ],
  [
    "commit-tree makes a commit from parts",
    `${GIVEN}c=$(git commit-tree -p main -p side -m title -m body side^{tree}); git cat-file -p $c`,
    "tree 5a29210ec0b8da0014f26d4f59dae411e9cf5e42\nparent f66dd5caa9ba19c03c98525a5794dcd274c8737a\nparent 60765d56f86d29dca786dc0e605994bfd8d6a42e\nauthor Tester <tester@example.com> 1580699106 +0100\ncommitter Tester <tester@example.com> 1580699106 +0100\n\ntitle\n\nbody\n",
  ],
  [
    "commit-tree reads its message",
    `${GIVEN}t=$(git write-tree); echo piped | git commit-tree $t; echo piped > ../m; git commit-tree -F ../m $t
     git commit-tree -m x HEAD:a; echo $?`,
    "94b97dc1577a796a42d80b8434855e1ed27842ec\n94b97dc1577a796a42d80b8434855e1ed27842ec\n128\n",
  ],
  [
    "symbolic-ref reads, sets and deletes",
    `${GIVEN}git symbolic-ref HEAD; git symbolic-ref -m why HEAD refs/heads/side; git symbolic-ref --short HEAD
     git reflog -1
     git symbolic-ref refs/x refs/heads/main; git rev-parse --short refs/x; git symbolic-ref -d refs/x
     git rev-parse -q --verify refs/x; echo $?`,
    "refs/heads/main\nside\n60765d5 HEAD@{0}: why\nf66dd5c\n1\n",
  ],
  [
    "symbolic-ref fails on a detached HEAD and a bad target",
    `${GIVEN}git switch -q --detach; git symbolic-ref -q HEAD; echo $?; git symbolic-ref HEAD; echo $?
     git symbolic-ref HEAD main; echo $?`,
    "1\n128\n128\n",
  ],
  [
    "update-ref checks the old value",
    `${GIVEN}git update-ref -m moved refs/heads/side main v1; echo $?
     git update-ref -m moved refs/heads/side main side; git reflog -1 side
     git update-ref -d refs/heads/side; git update-ref --no-deref HEAD v1
     git branch --format='%(refname)' | tail -1; git rev-parse --short HEAD`,
    "128\nf66dd5c side@{0}: moved\nrefs/heads/main\nbd79d18\n",
  ],
  [
    "diff-tree compares a commit with its parent",
    `${GIVEN}git diff-tree side; git diff-tree -r --no-commit-id --name-status side; git diff-tree --root --stat main~2`,
    "60765d56f86d29dca786dc0e605994bfd8d6a42e\n:040000 040000 7f69515298cbc4e3602e4628aa09916e537cbb2d 67dcafa4df66860fcb505448626cc37defdcb83f M\td\nA\td/e/c\n7a2af3cc5d461965e22b23e70abe0d8ce6833a08\n a | 1 +\n 1 file changed, 1 insertion(+)\n",
  ],
  [
    "diff-tree compares two trees",
    `${GIVEN}git diff-tree -p main side -- a; git diff-tree --quiet main side; echo $?`,
    "diff --git a/a b/a\nindex a9c7698..5626abf 100644\n--- a/a\n+++ b/a\n@@ -1,2 +1 @@\n one\n-four\n1\n",
  ],
  [
    "diff-index compares a tree with the index or the files",
    `${GIVEN}echo x >> a; git add a; rm d/b; git diff-index --abbrev HEAD; git diff-index --cached --name-only HEAD
     git diff-index --quiet HEAD --; echo $?`,
    ":100644 100644 a9c7698 d2502fe M\ta\n:100644 000000 f719efd 0000000 D\td/b\na\n1\n",
  ],
  [
    "diff-files compares the index with the files",
    `${GIVEN}echo x >> a; git diff-files --abbrev; git diff-files --numstat --exit-code; echo $?`,
    ":100644 100644 a9c7698 0000000 M\ta\n1\t0\ta\n1\n",
  ],
  [
    "check-ref-format",
    `for n in heads/ok one a/..b a/b.lock 'a/b c' a//b a/b/ 'a/@{' a/.b 'a/b~' a/b.; do git check-ref-format "$n"
     printf $?; done; echo
     git check-ref-format --allow-onelevel one; echo $?; git check-ref-format --branch topic
     git check-ref-format --branch a..b; echo $?`,
    "01111111111\n0\ntopic\n128\n",
  ],
  [
    "name-rev names commits by refs",
    `${GIVEN}git name-rev $(git rev-parse side main~2); git name-rev --name-only side
     git name-rev --tags --name-only side main`,
    "60765d56f86d29dca786dc0e605994bfd8d6a42e side\n7a2af3cc5d461965e22b23e70abe0d8ce6833a08 tags/v1~1\nside\nundefined\nv2^0\n",
  ],
  [
    "name-rev follows second parents",
    `${GIVEN}git merge -q --no-edit side; s=$(git rev-parse side); git branch -qD side; git name-rev --name-only $s`,
    "main^2\n",
  ],
  [
    "cherry marks what upstream already has",
    `${GIVEN}git switch -q side; put z other; git switch -q main; git cherry-pick side~ > /dev/null
     git cherry -v main side; git cherry main side side~`,
    "- 60765d56f86d29dca786dc0e605994bfd8d6a42e three\n+ 61f9a49dfe8b0de92c4656c51d0606dd25bb6f68 other\n+ 61f9a49dfe8b0de92c4656c51d0606dd25bb6f68\n",
  ],
  [
    "cat-file tells types and sizes",
    `${GIVEN}for o in v2 v2^{} HEAD: HEAD:a; do echo $(git cat-file -t $o) $(git cat-file -s $o); done
     git cat-file -e HEAD:a; echo $?; git cat-file blob HEAD:a; git cat-file -p v2`,
    "tag 125\ncommit 207\ntree 57\nblob 9\n0\none\nfour\nobject f66dd5caa9ba19c03c98525a5794dcd274c8737a\ntype commit\ntag v2\ntagger Tester <tester@example.com> 1580699106 +0100\n\nnote\n",
  ],
  [
    "cat-file in batches",
    `${GIVEN}printf 'HEAD:a\\nnone\\n' | git cat-file --batch
     echo 'v1 x y' | git cat-file --batch-check='%(objecttype) %(rest)'
     git cat-file --batch-check --batch-all-objects | cut -d' ' -f2 | sort | uniq -c`,
    "a9c769858df1ba8d0b5306859ee203fe61b7e5ec blob 9\none\nfour\n\nnone missing\ncommit x y\n      4 blob\n      4 commit\n      1 tag\n      7 tree\n",
  ],
  [
    "hash-object stores only with -w",
    `echo hi > f; id=$(git hash-object --stdin < f); git cat-file -e $id; echo $? $id
     echo f | git hash-object -w --stdin-paths; git cat-file -p $id; git hash-object -t tree /dev/null`,
    "1 45b983be36b73c0788dc9cbcb76cbb80fc7bb057\n45b983be36b73c0788dc9cbcb76cbb80fc7bb057\nhi\n4b825dc642cb6eb9a060e54bf8d69288fbee4904\n",
  ],
  [
    "merge-base",
    `${GIVEN}git merge-base main side; git merge-base --octopus main side main~2
     git merge-base --is-ancestor v1 side; echo $?; git merge-base --is-ancestor main side; echo $?`,
    "bd79d189e93e862b57b675a7786b8d3399c9cfcd\n7a2af3cc5d461965e22b23e70abe0d8ce6833a08\n0\n1\n",
  ],
  [
    "show-ref filters and verifies",
    `${GIVEN}git show-ref --abbrev --head --heads; git show-ref --tags -d --abbrev; git show-ref --hash=6 side
     git show-ref -q --verify refs/heads/no; echo $?; git show-ref --verify side; echo $?`,
    "f66dd5c HEAD\nf66dd5c refs/heads/main\n60765d5 refs/heads/side\nbd79d18 refs/tags/v1\nf616405 refs/tags/v2\nf66dd5c refs/tags/v2^{}\n60765d\n1\n128\n",
  ],
  [
    "for-each-ref formats refs",
    `${GIVEN}git for-each-ref --format='%(refname:short) %(refname:lstrip=-2) %(objecttype) %(objectname:short) %(*objectname:short) %(subject) %(HEAD)'`,
    "main heads/main commit f66dd5c  four *\nside heads/side commit 60765d5  three  \nv1 tags/v1 commit bd79d18  two  \nv2 tags/v2 tag f616405 f66dd5c note  \n",
  ],
  [
    "for-each-ref formats people and dates",
    `${GIVEN}git for-each-ref --format='%(authorname)|%(taggeremail)|%(creatordate:short)|%(committerdate:unix)|%(contents:subject)|%(objectsize)' refs/tags`,
    "Tester||2020-02-03|1580699106|two|206\n|<tester@example.com>|2020-02-03||note|125\n",
  ],
  [
    "for-each-ref sorts and filters",
    `${GIVEN}r() { echo $(git for-each-ref --format='%(refname:short)' "$@"); }; r --sort=-refname --count=3
     r --contains side; r --no-contains side; r --merged side; r --no-merged side; r --points-at v1
     r 'refs/*/s*'`,
    "v2 v1 side\nside\nmain v1 v2\nside v1\nmain v2\nv1\nside\n",
  ],
  [
    "for-each-ref with conditions and alignment",
    `${GIVEN}git for-each-ref --format='%(align:8,right)%(refname:short)%(end) %(if)%(HEAD)%(then)here%(else)away%(end)' refs/heads
     git for-each-ref --format='%(none)'; echo $?`,
    "    main here\n    side away\n128\n",
  ],
  [
    "rev-parse tells where it is",
    `${GIVEN}cd d
     git rev-parse --show-toplevel --show-prefix --show-cdup --git-dir --absolute-git-dir --git-path hooks --is-inside-work-tree --is-inside-git-dir --is-bare-repository --is-shallow-repository`,
    "/home/user/repo\nd/\n../\n/home/user/repo/.git\n/home/user/repo/.git\n../.git/hooks\ntrue\nfalse\nfalse\nfalse\n",
  ],
  [
    "rev-parse lists and names refs",
    `${GIVEN}git rev-parse --symbolic --branches; git rev-parse --symbolic-full-name HEAD v1
     git rev-parse --abbrev-ref @{-1}; git rev-parse --tags | wc -l
     git rev-parse main...side ^v1 | cut -c1-8`,
    "main\nside\nrefs/heads/main\nrefs/tags/v1\nside\n2\n60765d56\nf66dd5ca\n^bd79d18\n^bd79d18\n",
  ],
  [
    "revisions by path, message and reflog",
    `${GIVEN}for r in :/three main@{1} @~^{tree} v2^{commit} :a :0:d/b side:d/e 'main^{/two}' main^0; do git rev-parse --short "$r"
     done; git rev-parse -q --verify main~9; echo $?`,
    "60765d5\nbd79d18\nbdd0573\nf66dd5c\na9c7698\nf719efd\nd2ca783\nbd79d18\nf66dd5c\n1\n",
  ],
  [
    "rev-list counts and marks",
    `${GIVEN}git rev-list --count --all; git rev-list --left-right --count main...side
     git rev-list --parents --abbrev-commit -1 side; git rev-list --objects main..side | cut -c41-
     git rev-list --no-commit-header --format=%s --reverse main`,
    "4\n1\t1\n60765d5 bd79d189e93e862b57b675a7786b8d3399c9cfcd\n\n \n d\n d/e\n d/e/c\none\ntwo\nfour\n",
  ],
  [
    "ls-files by state",
    `${GIVEN}echo x >> a; rm d/b; touch new x.o; echo '*.o' > .git/info/exclude; git ls-files -t -m -d
     git ls-files -o --exclude-standard; git ls-files -oi --exclude-standard; git ls-files -o -x 'n*'
     git ls-files -cmd --deduplicate`,
    "C a\nR d/b\nC d/b\nnew\nx.o\nx.o\na\nd/b\n",
  ],
  [
    "ls-files folds directories, and takes paths from where it runs",
    `${GIVEN}mkdir -p n/m empty; touch n/m/f; git ls-files -o --directory
     git ls-files -o --directory --no-empty-directory; cd d; git ls-files . ..
     git ls-files --full-name -s --abbrev; git ls-files --error-unmatch none; echo $?`,
    "empty/\nn/\nn/\n../a\nb\n100644 f719efd 0\td/b\n1\n",
  ],
  [
    "update-index adds, removes and changes modes",
    `${GIVEN}touch n; git update-index n; echo $?; git update-index --add --chmod=+x n
     git update-index --force-remove a; rm d/b; git update-index --remove d/b; git ls-files -s --abbrev`,
    "128\n100755 e69de29 0\tn\n",
  ],
  [
    "update-index hides changes",
    `${GIVEN}git update-index --assume-unchanged a; git update-index --skip-worktree d/b; echo x | tee a > d/b
     git status -s; git ls-files -v; git update-index --no-assume-unchanged a; git update-index --refresh
     echo $?`,
    "h a\nS d/b\na: needs update\n1\n",
  ],
  [
    "check-ignore names the rule",
    `printf '*.o\\n!keep.o\\nout/\\n' > .gitignore; mkdir out; git check-ignore -vn a.o keep.o out/f src
     echo b.o | git check-ignore --stdin; git check-ignore -q src; echo $?`,
    ".gitignore:1:*.o\ta.o\n.gitignore:2:!keep.o\tkeep.o\n.gitignore:3:out/\tout/f\n::\tsrc\nb.o\n1\n",
  ],
  [
    "merge-file settles conflicts as it is told",
    `echo base > b; echo mine > m; echo yours > y
     for o in --diff3 --ours --theirs --union; do git merge-file -p $o m b y; echo $?; done`,
    "<<<<<<< m\nmine\n||||||| b\nbase\n=======\nyours\n>>>>>>> y\n1\nmine\n0\nyours\n0\nmine\nyours\n0\n",
  ],
  [
    "describe",
    `${GIVEN}put a five; git describe; git describe --long v2; git describe --tags side; git describe --all side
     git describe --contains v1~; echo x >> a; git describe --dirty=+ --abbrev=4`,
    "v2-1-gc0cbcb9\nv2-0-gf66dd5c\nv1-1-g60765d5\nheads/side\nv1~1\nv2-1-gc0cb+\n",
  ],
  [
    "describe chooses among tags",
    `${GIVEN}git describe --tags --match 'v1*'; git describe --tags --exclude v2; git describe side; echo $?
     git describe --always side; git describe --tags --exact-match side; echo $?`,
    "v1-1-gf66dd5c\nv1-1-gf66dd5c\n128\n60765d5\n128\n",
  ],
  [
    "fsck finds what nothing reaches",
    `${GIVEN}git branch -qD side; git fsck --no-progress --unreachable --no-reflogs | cut -d' ' -f1,2 | sort
     git fsck --no-progress; echo $?`,
    "unreachable blob\nunreachable commit\nunreachable tree\nunreachable tree\nunreachable tree\n0\n",
  ],
  [
    "for-each-ref tells how a branch stands to its upstream",
    `${GIVEN}git branch -qu side
     git for-each-ref --format='%(upstream) %(upstream:short) %(upstream:track) %(upstream:trackshort)' refs/heads/main`,
    "refs/heads/side side [ahead 1, behind 1] <>\n",
  ],
  [
    "rev-list --objects keeps what a limit, not an exclusion, cuts off",
    `${GIVEN}git rev-list --objects -1 side | cut -c41-; git rev-list --objects side ^v2 | wc -l`,
    "\n \n a\n d\n d/b\n d/e\n d/e/c\n5\n",
  ],
  [
    "check-attr",
    `printf '*.c text eol=lf -diff\\n*.png binary\\n' > .gitattributes; git check-attr text diff none -- a.c
     git check-attr merge x.png`,
    "a.c: text: set\na.c: diff: unset\na.c: none: unspecified\nx.png: merge: unset\n",
  ],
  [
    "stripspace, var and count-objects",
    `${GIVEN}printf '\\n\\na  \\n\\n\\n# c\\nb' | git stripspace -s; git var GIT_AUTHOR_IDENT
     git count-objects | cut -d, -f1; git gc -q; git count-objects`,
    "a\n\nb\nTester <tester@example.com> 1580699106 +0100\n16 objects\n0 objects, 0 kilobytes\n",
  ],
]);
