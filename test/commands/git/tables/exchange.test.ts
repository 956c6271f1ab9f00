import { repositoryScripts } from "../support.js";

const GIVEN = `seq 9 > a; put a 10; git tag v1; put d/b second; put a third
`;

repositoryScripts([
  [
    "format-patch writes a mail",
    `${GIVEN}git format-patch -1 --stdout --no-signature --zero-commit -s`,
    "From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001\nFrom: Tester <tester@example.com>\nDate: Mon, 3 Feb 2020 04:05:06 +0100\nSubject: [PATCH] third\n\nSigned-off-by: Tester <tester@example.com>\n---\n a | 1 +\n 1 file changed, 1 insertion(+)\n\ndiff --git a/a b/a\nindex f00c965..058c540 100644\n--- a/a\n+++ b/a\n@@ -8,3 +8,4 @@\n 8\n 9\n 10\n+third\n",
  ],
  [
    "format-patch names and numbers its files",
    `${GIVEN}git format-patch -o out -v2 --cover-letter v1; grep -h ^Subject out/*
     git format-patch -1 -n --start-number 7 --suffix=.txt --subject-prefix=RFC; grep ^Subject 0007*
     git format-patch -k --root --stdout | grep ^Subject`,
    "out/v2-0000-cover-letter.patch\nout/v2-0001-second.patch\nout/v2-0002-third.patch\nSubject: [PATCH v2 0/2] *** SUBJECT HERE ***\nSubject: [PATCH v2 1/2] second\nSubject: [PATCH v2 2/2] third\n0007-third.txt\nSubject: [RFC 7/7] third\nSubject: 10\nSubject: second\nSubject: third\n",
  ],
  [
    "am applies mails as the same commits",
    `${GIVEN}git format-patch -q -o ../out v1; git switch -qc copy v1; git am ../out/*
     git rev-parse main copy | uniq | wc -l`,
    "Applying: second\nApplying: third\n1\n",
  ],
  [
    "am keeps names and subjects that are not ASCII",
    `${GIVEN}GIT_AUTHOR_NAME='Zoë, Jr.' put n 'café ☕ au lait'; git format-patch -1 --stdout > ../p
     grep -A2 ^From: ../p; git reset -q --hard HEAD~; git am -qs < ../p; git log -1 --format='%an|%B'`,
    "From: =?UTF-8?q?Zo=C3=AB=2C=20Jr?= <tester@example.com>\nDate: Mon, 3 Feb 2020 04:05:06 +0100\nSubject: [PATCH] =?UTF-8?q?caf=C3=A9=20=E2=98=95=20au=20lait?=\nZoë, Jr|café ☕ au lait\n\nSigned-off-by: Tester <tester@example.com>\n\n",
  ],
  [
    "am stops, skips and aborts",
    `${GIVEN}git format-patch -q -o ../out v1; git reset -q --hard v1; put d/b clash; git am ../out/* > /dev/null
     echo $?; git am --abort; git am ../out/* > /dev/null; git am --skip; git log --format=%s`,
    "128\nApplying: third\nthird\nclash\n10\n",
  ],
  [
    "am -3 leaves a conflict to settle",
    `${GIVEN}git format-patch -1 --stdout > ../p; git reset -q --hard v1; put a clash; git am -3 ../p > /dev/null
     git status -s; echo both > a; git add a; git am --continue; git log -1 --format=%s`,
    "UU a\nApplying: third\nthird\n",
  ],
  [
    "apply describes and checks a patch",
    `${GIVEN}git diff v1 > ../p; git apply --stat --summary ../p; git apply --numstat ../p; git apply --check ../p
     echo $?; git apply -R --check ../p; echo $?`,
    " a   |    1 +\n d/b |    1 +\n 2 files changed, 2 insertions(+)\n create mode 100644 d/b\n1\t0\ta\n1\t0\td/b\n1\n0\n",
  ],
  [
    "apply to the files, the index or both",
    `${GIVEN}git diff v1 > ../p
     for o in '' --cached --index '--exclude=d/*' '--include=d/*'; do git reset -q --hard v1; git clean -qfd
     git apply $o ../p; git status -s | xargs; done`,
    "M a ?? d/\nMM a AD d/b\nM a A d/b\nM a\n?? d/\n",
  ],
  ["apply moves paths", `${GIVEN}git show HEAD~ > ../p; git apply -p2 --directory=x/y ../p; cat x/y/b`, "second\n"],
  [
    "apply renames, deletes and changes modes",
    `${GIVEN}git mv a z; git rm -q d/b; chmod +x z; git diff HEAD > ../p; git reset -q --hard
     git apply --index ../p; git diff --cached --summary`,
    " delete mode 100644 d/b\n rename a => z (100%)\n mode change 100644 => 100755\n",
  ],
  [
    "apply --reject keeps what fits",
    `seq 20 > f; git add f; sed -i '1s/$/a/; $s/$/z/' f; git diff > ../p; seq 2 20 > f
     git apply --reject ../p; echo $?; tail -1 f; cat f.rej`,
    "1\n20z\ndiff a/f b/f\t(rejected hunks)\n@@ -1,4 +1,4 @@\n-1\n+1a\n 2\n 3\n 4\n",
  ],
  ...[
    ["", "^Ia$\n^I^Ib$\n          c$\n^I  d$\n"],
    ["indent-with-non-tab,tabwidth=4", "^Ia$\n^I^I^Ib$\n^I^I  c$\n^I  d$\n"],
    [
      "tab-in-indent,-space-before-tab,-blank-at-eof",
      `${" ".repeat(8)}a$\n${" ".repeat(16)}b$\n          c$\n          d$\n$\n$\n`,
    ],
  ].map(([rules, fixed]) => [
    `apply mends indents and the end, under "${rules}"`,
    String.raw`put f x; printf '  \ta \n         \tb\n          c\n\t  d\n \n\n' >> f; git diff > ../p; git checkout -q f
     git -c core.whitespace=${rules} apply --whitespace=fix ../p; cat -A f`,
    `x$\n${fixed}`,
  ]),
  [
    "apply and white space",
    `put a 'x y'; echo 'new  ' >> a; git diff > ../p; git checkout -q a; git apply --whitespace=error ../p
     echo $?; git apply --whitespace=fix ../p; cat -A a; echo 'x   y' > a; git apply --ignore-whitespace ../p
     echo $?`,
    "128\nx y$\nnew$\n0\n",
  ],
  [
    "apply refuses what is no patch",
    `echo words | git apply; echo $?; git apply --allow-empty < /dev/null; echo $?
     printf -- '--- a/f\\n+++ b/f\\n@@ -1,2 +1 @@\\n?\\n' | git apply; echo $?`,
    "128\n0\n128\n",
  ],
  [
    "clone chooses a branch and a name",
    `${GIVEN}git branch side v1; cd ..; git clone -q -b side -o up repo c; git -C c branch -a
     git clone -q --single-branch --no-tags repo s; git -C s show-ref | cut -c42-; git clone -qn repo n; ls n
     git clone repo c; echo $?`,
    "* side\n  remotes/up/HEAD -> up/main\n  remotes/up/main\n  remotes/up/side\nrefs/heads/main\nrefs/remotes/origin/HEAD\nrefs/remotes/origin/main\n128\n",
  ],
  [
    "bare and mirror clones",
    `${GIVEN}cd ..; git clone -q --bare repo; git -C repo.git rev-parse --is-bare-repository
     git clone -q --mirror repo m; git -C m config remote.origin.fetch; git -C m status; echo $?`,
    "true\n+refs/*:refs/*\n128\n",
  ],
  [
    "a shallow clone can be deepened",
    `${GIVEN}git clone -q --depth 1 file://$PWD ../c; cd ../c; git log --format='%s%d'; git fetch -q --unshallow
     git rev-list --count HEAD`,
    "third (grafted, HEAD -> main, origin/main, origin/HEAD)\n3\n",
  ],
  [
    "remote manages names and addresses",
    `${GIVEN}git remote add o ../x; git remote add o ../y; echo $?; git remote set-url o .; git fetch -q o
     git remote rename o up; git remote -v; git branch -r; git remote get-url up; git remote remove up
     git branch -r; git remote remove up; echo $?`,
    "3\nup\t. (fetch)\nup\t. (push)\n  up/main\n.\n2\n",
  ],
  [
    "fetch prunes, and takes refspecs",
    `${GIVEN}git branch gone; git clone -q . ../c; git branch -qD gone; cd ../c; git fetch -q; git branch -r | wc -l
     git fetch -p 2>&1; git fetch origin main:copy 2>&1; git fetch -q origin v1:copy; echo $?
     git fetch origin +v1:copy 2>&1; git fetch origin none; echo $?`,
    "3\nFrom /home/user/repo/.\n - [deleted]         (none)     -> origin/gone\nFrom /home/user/repo/.\n * [new branch]      main       -> copy\n1\nFrom /home/user/repo/.\n + 2939a53...945d2aa v1         -> copy  (forced update)\n128\n",
  ],
  [
    "pull merges or rebases when it is told which",
    `${GIVEN}git clone -q . ../c; put u up; cd ../c; put l local; git pull -q; echo $?; git status -sb
     git pull -q --no-rebase --no-edit; git log -1 --format=%s; git reset -q --hard HEAD~
     git pull -q --rebase; git log -3 --format=%s`,
    "128\n## main...origin/main [ahead 1, behind 1]\nMerge branch 'main' of /home/user/repo/.\nlocal\nup\nthird\n",
  ],
  [
    "push reports each ref",
    `${GIVEN}git init -q --bare ../r; git remote add o ../r; git push; echo $?; git push -u o main 2>&1
     git push --tags 2>&1; git push o main:x 2>&1; git push -d o x 2>&1; git push 2>&1`,
    "128\nTo ../r\n * [new branch]      main -> main\nbranch 'main' set up to track 'o/main'.\nTo ../r\n * [new tag]         v1 -> v1\nTo ../r\n * [new branch]      main -> x\nTo ../r\n - [deleted]         x\nEverything up-to-date\n",
  ],
  [
    "push refuses to lose commits",
    `${GIVEN}git clone -q --bare . ../r; git remote add o ../r; git fetch -q o; git reset -q --hard v1
     git push o main; echo $?; git push --force-with-lease=main:v1 o main; echo $?; git push -n -f o main
     git push --force-with-lease o main 2>&1`,
    "1\n1\nTo ../r\n + 2939a53...945d2aa main -> main (forced update)\n",
  ],
  [
    "push spares a branch that is checked out",
    `${GIVEN}git clone -q . ../c; cd ../c; put n new; git push; echo $?; git tag -am t v2
     git push -q --follow-tags origin HEAD:other; git ls-remote -q | cut -c42-`,
    "1\nHEAD\nrefs/heads/main\nrefs/heads/other\nrefs/tags/v1\nrefs/tags/v2\nrefs/tags/v2^{}\n",
  ],
  [
    "ls-remote filters",
    `${GIVEN}git tag -am t v2; git ls-remote --heads .; git ls-remote --tags --refs . | cut -c42-
     git ls-remote --symref . HEAD | head -1; git ls-remote --exit-code . none; echo $?`,
    "2939a53f2d8365cbbd5b88038c419fec0f4b5ecd\trefs/heads/main\nrefs/tags/v1\nrefs/tags/v2\nref: refs/heads/main\tHEAD\n2\n",
  ],
  [
    "apply --3way merges",
    `${GIVEN}git diff HEAD~ > ../p; git reset -q --hard v1; put a clash; git apply --3way ../p; echo $?; tail -5 a`,
    "1\n<<<<<<< ours\nclash\n=======\nthird\n>>>>>>> theirs\n",
  ],
  [
    "remote shows and prunes",
    `${GIVEN}git branch gone; git clone -q . ../c; git branch -qD gone; cd ../c; git remote show origin
     git remote prune origin; git remote set-head origin -d; git branch -r`,
    "* remote origin\n  Fetch URL: /home/user/repo/.\n  Push  URL: /home/user/repo/.\n  HEAD branch: main\n  Remote branches:\n    main                     tracked\n    refs/remotes/origin/gone stale (use 'git remote prune' to remove)\n  Local branch configured for 'git pull':\n    main merges with remote main\n  Local ref configured for 'git push':\n    main pushes to main (up to date)\nPruning origin\nURL: /home/user/repo/.\n * [pruned] origin/gone\n  origin/main\n",
  ],
  [
    "pull needs an upstream",
    `${GIVEN}git clone -q . ../c; cd ../c; git switch -qc new; git pull; echo $?; git pull --ff-only origin main`,
    "1\nAlready up to date.\n",
  ],
]);
