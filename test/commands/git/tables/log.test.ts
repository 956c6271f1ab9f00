import { repositoryScripts } from "../support.js";

const GIVEN = `at() { export GIT_{AUTHOR,COMMITTER}_DATE="2020-03-0$1T12:00:00Z"; }; s() { echo $(git log --format=%s "$@"); }
at 1; put a start; git switch -qc side; at 2; GIT_AUTHOR_NAME=Ann put d/b Fix-b; at 4; put d/b more
git switch -q main
at 3; put a fix-a; git tag v1; at 5; git merge -q -m join side; at 6; put c end
`;

repositoryScripts([
  [
    "counts, skips and dates",
    `${GIVEN}s -2; s --skip=4; s --reverse -2; s --since=2020-03-04T00:00Z; s --until='2020-03-02 13:00'`,
    "end join\nFix-b start\njoin end\nend join more\nFix-b start\n",
  ],
  [
    "authors and messages",
    `${GIVEN}s --author=Ann; s --committer=Ann; s --grep=fix; s -i --grep=fix; s -E --grep='^(end|more)'
     s -F --grep=.; s --grep=a --grep=x --all-match; s --invert-grep --grep=r`,
    "Fix-b\n\nfix-a\nfix-a Fix-b\nend more\n\nfix-a\nend join fix-a Fix-b\n",
  ],
  [
    "merges and parents",
    `${GIVEN}s --merges; s --no-merges; s --first-parent; s --max-parents=0; s --min-parents=2`,
    "join\nend more fix-a Fix-b start\nend join fix-a start\nstart\njoin\n",
  ],
  [
    "orders",
    `${GIVEN}s; s --topo-order; s --date-order; s --no-walk v1 side`,
    "end join more fix-a Fix-b start\nend join more Fix-b fix-a start\nend join more fix-a Fix-b start\nmore fix-a\n",
  ],
  [
    "ranges",
    `${GIVEN}s v1..side; s side --not v1; s v1...side; s --left-only v1...side; s --right-only v1...side
     s --ancestry-path side~..main; s main~^!; s --no-walk main~^@; git log --oneline --left-right v1...side`,
    "more Fix-b\nmore Fix-b\nmore fix-a Fix-b\nfix-a\nmore Fix-b\nend join more\njoin\nmore fix-a\n> 3acae45 more\n< adbf771 fix-a\n> c54bb2f Fix-b\n",
  ],
  [
    "sets of refs",
    `${GIVEN}s --branches='s*'; s --tags; s --remotes; s --simplify-by-decoration`,
    "more Fix-b start\nfix-a start\n\nend join more fix-a start\n",
  ],
  [
    "paths simplify history",
    `${GIVEN}s -- d; s --full-history -- d; s -- ':!d'; s -- '*b'; cd d; s .`,
    "more Fix-b\njoin more Fix-b\nend fix-a start\nmore Fix-b\nmore Fix-b\n",
  ],
  [
    "the pickaxe",
    `${GIVEN}s -Smore; s -G'^fix'; s --pickaxe-regex -S'^(end|start)'; s --diff-filter=A -s`,
    "more\nfix-a\nend start\nend Fix-b start\n",
  ],
  [
    "the graph, with decorations",
    `${GIVEN}git log --graph --oneline --decorate; git log --graph --stat --format=%s -3`,
    "* de6f6b6 (HEAD -> main) end\n*   fb82191 join\n|\\  \n| * 3acae45 (side) more\n| * c54bb2f Fix-b\n* | adbf771 (tag: v1) fix-a\n|/  \n* 6115902 start\n* end\n| \n|  c | 1 +\n|  1 file changed, 1 insertion(+)\n*   join\n|\\  \n| * more\n| | \n| |  d/b | 1 +\n| |  1 file changed, 1 insertion(+)\n",
  ],
  [
    "the graph of an octopus",
    `put a 0; for b in x y z; do git switch -qc $b main; put $b $b; done; git switch -q main; put a 1
     git merge -m all x y z > /dev/null; git log --graph --format=%s`,
    "*---.   all\n|\\ \\ \\  \n| | | * z\n| | * | y\n| | |/  \n| * / x\n| |/  \n* / 1\n|/  \n* 0\n",
  ],
  [
    "built-in formats",
    `${GIVEN}for f in short full fuller raw reference email; do git log -1 --pretty=$f main~; done`,
    "commit fb82191416ed3a8153286f0d9f7995e4f486effa\nMerge: adbf771 3acae45\nAuthor: Tester <tester@example.com>\n\n    join\ncommit fb82191416ed3a8153286f0d9f7995e4f486effa\nMerge: adbf771 3acae45\nAuthor: Tester <tester@example.com>\nCommit: Tester <tester@example.com>\n\n    join\ncommit fb82191416ed3a8153286f0d9f7995e4f486effa\nMerge: adbf771 3acae45\nAuthor:     Tester <tester@example.com>\nAuthorDate: Thu Mar 5 12:00:00 2020 +0000\nCommit:     Tester <tester@example.com>\nCommitDate: Thu Mar 5 12:00:00 2020 +0000\n\n    join\ncommit fb82191416ed3a8153286f0d9f7995e4f486effa\ntree af68a35d19f5d3fff41e490da1559e9528b6ff6f\nparent adbf7713cb46ce631b0bbd9110643927e9285055\nparent 3acae453d2357462196f76d68234feaa0f951d86\nauthor Tester <tester@example.com> 1583409600 +0000\ncommitter Tester <tester@example.com> 1583409600 +0000\n\n    join\nfb82191 (join, 2020-03-05)\nFrom fb82191416ed3a8153286f0d9f7995e4f486effa Mon Sep 17 00:00:00 2001\nFrom: Tester <tester@example.com>\nDate: Thu, 5 Mar 2020 12:00:00 +0000\nSubject: [PATCH] join\n\n",
  ],
  [
    "placeholders for ids and people",
    `${GIVEN}git log -1 --format='%h %t %p|%an %ae %al|%cn %cE|%d|%D|%f %% %x41%n%m' v1`,
    "adbf771 a74994c 6115902|Tester tester@example.com tester|Tester tester@example.com| (tag: v1)|tag: v1|fix-a % A\n>\n",
  ],
  [
    "placeholders for dates",
    `${GIVEN}git log -1 --format='%ad%n%aD%n%ai%n%aI%n%at%n%as%n%cs'`,
    "Fri Mar 6 12:00:00 2020 +0000\nFri, 6 Mar 2020 12:00:00 +0000\n2020-03-06 12:00:00 +0000\n2020-03-06T12:00:00+00:00\n1583496000\n2020-03-06\n2020-03-06\n",
  ],
  [
    "forms of dates",
    `put a 1
     for d in iso iso-strict rfc short raw unix local iso-local 'format:%d.%m %H'; do git log --format=%ad --date="$d"
     done`,
    "2020-02-03 04:05:06 +0100\n2020-02-03T04:05:06+01:00\nMon, 3 Feb 2020 04:05:06 +0100\n2020-02-03\n1580699106 +0100\n1580699106\nMon Feb 3 03:05:06 2020\n2020-02-03 03:05:06 +0000\n03.02 04\n",
  ],
  [
    "placeholders that pad and cut",
    `${GIVEN}git log -2 --format='[%<(6)%s][%>(6)%s][%><(7)%s][%<(4,trunc)%an][%<(4,ltrunc)%an][%<(5,mtrunc)%an]'`,
    "[end   ][   end][  end  ][Te..][..er][T..er]\n[join  ][  join][ join  ][Te..][..er][T..er]\n",
  ],
  [
    "placeholders for the body",
    `git commit -q --allow-empty -m $'two\\nlines' -m 'a body of several words' -m 'Acked-by: Z'
     git log --format='%s|%b|%B|%+s%-n% an|%w(12,1,2)%b'`,
    "two lines|a body of several words\n\nAcked-by: Z\n|two\nlines\n\na body of several words\n\nAcked-by: Z\n|\ntwo lines\n Tester| a body of\n  several\n  words\n\n  Acked-by:\n  Z\n\n",
  ],
  [
    "colours",
    `${GIVEN}git log -1 --color --format='%Cred%h%Creset %C(bold blue)%s%C(reset) %C(auto)%d' | cat -v
     git log -1 --color --oneline --decorate v1 | cat -v`,
    "^[[31mde6f6b6^[[m ^[[1;34mend^[[m ^[[m^[[33m (^[[m^[[1;36mHEAD -> ^[[m^[[1;32mmain^[[m^[[33m)^[[m\n^[[33madbf771^[[m^[[33m (^[[m^[[1;33mtag: v1^[[m^[[33m)^[[m fix-a\n",
  ],
  [
    "a separator or a terminator",
    `${GIVEN}git log -2 --pretty=format:%s; echo .; git log -2 --pretty=tformat:%s; git log -2 -z --format=%s | tr '\\0' ,`,
    "end\njoin.\nend\njoin\nend,join,",
  ],
  [
    "a merge against each parent",
    `${GIVEN}git log -1 -m --name-status --format=%s main~; git show --first-parent --stat --format=%s main~`,
    "join\n\nA\td/b\njoin\n\nM\ta\njoin\n\n d/b | 2 ++\n 1 file changed, 2 insertions(+)\n",
  ],
  [
    "--follow crosses a rename",
    `seq 20 > a; put a 21; git mv a b; git commit -qm moved; put b 22; git log --format=%s b
     git log --follow --format=%s --name-status b`,
    "22\nmoved\n22\n\nM\tb\nmoved\n\nR100\ta\tb\n21\n\nA\ta\n",
  ],
  [
    "-L follows lines",
    `seq 9 > a; git add a; git commit -qm made; sed -i s/2/two/ a; git commit -qam second
     sed -i s/8/eight/ a; git commit -qam eighth; git log --format=%s -L2,3:a`,
    "second\n\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -2,2 +2,2 @@\n-2\n+two\n 3\nmade\n\ndiff --git a/a b/a\n--- /dev/null\n+++ b/a\n@@ -0,0 +2,2 @@\n+2\n+3\n",
  ],
  [
    "shortlog",
    `${GIVEN}git shortlog HEAD; git shortlog -sne HEAD; git shortlog -sc --no-merges HEAD; git shortlog --format=%h -1 HEAD`,
    "Ann (1):\n      Fix-b\n\nTester (5):\n      start\n      fix-a\n      more\n      join\n      end\n\n     5\tTester <tester@example.com>\n     1\tAnn <tester@example.com>\n     5\tTester\nTester (1):\n      de6f6b6\n\n",
  ],
  [
    "a mailmap renames people",
    `${GIVEN}echo 'Ann Other <ann@example.com> Ann <tester@example.com>' > .mailmap
     git log -1 --format='%an %aN %aE' side~; git shortlog -s HEAD`,
    "Ann Ann Other ann@example.com\n     1\tAnn Other\n     5\tTester\n",
  ],
  [
    "the reflog",
    `${GIVEN}git reflog -4; git log -g -2 --format='%gd %gs' side`,
    "de6f6b6 HEAD@{0}: commit: end\nfb82191 HEAD@{1}: merge side: Merge made by the 'ort' strategy.\nadbf771 HEAD@{2}: commit: fix-a\n6115902 HEAD@{3}: checkout: moving from side to main\nside@{0} commit: more\nside@{1} commit: Fix-b\n",
  ],
  [
    "show takes any object",
    `${GIVEN}git tag -am why v2 v1; git show -s --format=%s v2; git show HEAD:; git show HEAD:c; git show none; echo $?`,
    "tag v2\nTagger: Tester <tester@example.com>\n\nwhy\nfix-a\ntree HEAD:\n\na\nc\nd/\nend\n128\n",
  ],
  [
    "notes",
    `${GIVEN}git notes add -m first; git notes add -m x; echo $?; git notes append -m second; git log -1 --format=%N
     git log -1 | tail -4; git notes add -f -m new; git notes show; git notes list | wc -l; git notes remove
     git notes show; echo $?`,
    "1\nfirst\n\nsecond\n\nNotes:\n    first\n    \n    second\nnew\n1\n1\n",
  ],
  [
    "blame",
    `${GIVEN}git blame d/b; git blame -s -L2,2 a; git blame -e -t -l a; git blame -b --date=short --abbrev=4 -f -n a`,
    "c54bb2fd (Ann    2020-03-02 12:00:00 +0000 1) Fix-b\n3acae453 (Tester 2020-03-04 12:00:00 +0000 2) more\nadbf7713 2) fix-a\n^61159029a668c06820afa819729d944794b9055 (<tester@example.com> 1583064000 +0000 1) start\nadbf7713cb46ce631b0bbd9110643927e9285055 (<tester@example.com> 1583236800 +0000 2) fix-a\n      a 1 (Tester 2020-03-01 1) start\nadbf7 a 2 (Tester 2020-03-03 2) fix-a\n",
  ],
  [
    "blame for programs",
    `${GIVEN}git blame --porcelain a`,
    "61159029a668c06820afa819729d944794b9055b 1 1 1\nauthor Tester\nauthor-mail <tester@example.com>\nauthor-time 1583064000\nauthor-tz +0000\ncommitter Tester\ncommitter-mail <tester@example.com>\ncommitter-time 1583064000\ncommitter-tz +0000\nsummary start\nboundary\nfilename a\n\tstart\nadbf7713cb46ce631b0bbd9110643927e9285055 2 2 1\nauthor Tester\nauthor-mail <tester@example.com>\nauthor-time 1583236800\nauthor-tz +0000\ncommitter Tester\ncommitter-mail <tester@example.com>\ncommitter-time 1583236800\ncommitter-tz +0000\nsummary fix-a\nprevious 61159029a668c06820afa819729d944794b9055b a\nfilename a\n\tfix-a\n",
  ],
  [
    "blame can ignore white space, and marks what is not committed",
    "put a 'x y'; echo 'x  y' > a; git commit -qam space; echo new >> a; git blame -s a; git blame -sw a",
    "089c2dff 1) x  y\n00000000 2) new\n^f6015a1 1) x  y\n00000000 2) new\n",
  ],
  [
    "bisect by hand",
    `for i in 1 2 3 4 5 6; do put a $i; done; git bisect start HEAD HEAD~5; git bisect bad
     git bisect good | head -1; git bisect log | grep -v '^#'; git bisect reset; git status -sb`,
    "Bisecting: 2 revisions left to test after this (roughly 1 step)\n[a754f86c1a6682b416c000526e7e7b810d0f0436] 3\nBisecting: 0 revisions left to test after this (roughly 0 steps)\n[3ca753a7f85fc105045734559b6cbaf090ef79e0] 2\na754f86c1a6682b416c000526e7e7b810d0f0436 is the first bad commit\ngit bisect start 'HEAD' 'HEAD~5'\ngit bisect bad a754f86c1a6682b416c000526e7e7b810d0f0436\ngit bisect good 3ca753a7f85fc105045734559b6cbaf090ef79e0\n## main\n",
  ],
  [
    "bisect run",
    `for i in 1 2 3 4 5 6; do put a $i; done; git bisect start HEAD HEAD~5 > /dev/null
     git bisect run sh -c '! grep -q 5 a' > /dev/null; git log -1 --format=%s bisect/bad`,
    "5\n",
  ],
  [
    "relative dates",
    `for d in '3 hours' '5 days' '3 weeks' '100 days' '800 days'; do GIT_AUTHOR_DATE=$(date -R -d "-$d") put a "$d"
     done; git log --format=%ar`,
    "2 years, 2 months ago\n3 months ago\n3 weeks ago\n5 days ago\n3 hours ago\n",
  ],
  [
    "dates in words",
    `for d in '20 days' '5 days' '1 hour'; do GIT_COMMITTER_DATE=$(date -R -d "-$d") put a "$d"; done
     git log --format=%s --since='2 weeks ago' --until=yesterday; git log --format=%s --since=3.hours`,
    "5 days\n1 hour\n",
  ],
  [
    "trailers",
    `git commit -q --allow-empty -m title -m $'Fixes: 12\\nAcked-by: Z'
     git log --format='%(trailers)|%(trailers:key=Fixes,valueonly)'`,
    "Fixes: 12\nAcked-by: Z\n|12\n\n",
  ],
  [
    "--cherry-pick leaves out twins",
    `put a 0; git switch -qc side; put b twin; put c own; git switch -q main; put d other
     git cherry-pick side~ > /dev/null; git log --cherry-pick --left-right --format='%m%s' main...side`,
    ">own\n<other\n",
  ],
  ["whatchanged", `${GIVEN}git whatchanged -1 --format=%s`, "end\n\n:000000 100644 0000000 a6a9baf A\tc\n"],
]);
