// Settings, attributes and variables. Each script must print what it prints with the real git.
import { describe, expect, test } from "vitest";
import { run, scripts } from "../../support/run.js";
import { asRealGit, SETUP } from "./support.js";

const REMOTE =
  "put a 1; git clone -q --bare . ../r.git; git remote add origin ../r.git; git fetch -q; git branch -qu origin/main";
const FORK = "git switch -qc side; put a side; git switch -q main; put a main";

describe("where settings come from", () => {
  asRealGit({
    "conditional includes": `for n in 1 2 3 4 5 6 7; do git config -f ~/$n.cfg x.n $n; done
      i() { git config --global "includeIf.$1.path" $2.cfg; }; git remote add o https://a.test/x/y
      i gitdir:repo/ 1; i gitdir:REPO/ 2; i gitdir/i:~/REPO/ 3; i gitdir:./repo/.git 4; i 'onbranch:m*' 5; i onbranch:x/ 6
      i 'hasconfig:remote.*.url:https://a.test/**' 7
      git config --get-all x.n; git switch -qc x/y; git config --get-all x.n; cd; git config --get-all x.n
      git config --global x.n; git -C repo config --global --includes x.n; git -C repo config --no-includes x.n`,
    "the environment, which aliases inherit": `export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=A.b GIT_CONFIG_VALUE_0=1
      V="it's" git -c a.b='x y' --config-env a.b=V -c alias.z='!git config --get-all a.b' z
      GIT_CONFIG_COUNT=2 git config a.b; echo $?; git --config-env=a.b=NONE status; echo $?
      git config -f ../sys s.t 1; export GIT_CONFIG_SYSTEM=$HOME/sys; git config s.t; GIT_CONFIG_NOSYSTEM=1 git config s.t
      GIT_CONFIG=../sys git config -l`,
    "a work tree's own settings, and its place": `git config extensions.worktreeConfig true; git config -f .git/config.worktree a.b c
      git config --show-scope a.b; mkdir -p ../w d; touch ../w/x; git config core.worktree ../../w; git status -s
      GIT_CEILING_DIRECTORIES=$PWD git -C d status; echo $?`,
    templates: `mkdir -p ../t/hooks; echo 'echo hooked >../log' > ../t/hooks/pre-commit; chmod +x ../t/hooks/*
      git -c init.templateDir=$HOME/t init -q ../n; cd ../n; put a 1; cat ../log`,
  });
});

describe("remotes", () => {
  asRealGit({
    "URLs are rewritten by the longest match": `git config url.A/.insteadOf x:; git config url.B/.insteadOf x:y; git config url.P/.pushInsteadOf x:z
      git remote add one x:yy; git remote add two x:zz; git remote add three x:z; git config remote.three.pushurl x:z3
      git remote -v; git ls-remote --get-url x:q; git remote get-url --push two`,
    "a push goes to every URL": `${REMOTE}; git init -q --bare ../s.git; git config --add remote.origin.url ../s.git
      put a 2; git push -q; git ls-remote ../r.git; git ls-remote ../s.git`,
    "what is pushed, and where": `${REMOTE}; git init -q --bare ../s.git; git remote add s ../s.git; git branch b; git push -q origin b
      put a 2; git branch -f b; git -c push.default=nothing push; git -c push.default=matching push -q; git ls-remote origin
      git -c branch.main.pushRemote=s push -q; git -c remote.s.push='refs/heads/*:refs/for/*' push -q s b; git ls-remote s
      git -c remote.s.mirror=true push -q s; git ls-remote s`,
    "what is fetched": `${REMOTE}; git -C ../r.git branch b; git -C ../r.git branch c; git -C ../r.git tag t; git tag mine
      git -c remote.origin.tagOpt=--no-tags -c remote.origin.fetch=^refs/heads/c fetch -q; git show-ref
      git -C ../r.git branch -qD b; git -c remote.origin.skipFetchAll=true fetch -q --all; git show-ref
      git -c remote.origin.prune=true -c fetch.pruneTags=true -c remotes.g="origin origin" fetch -q g; git show-ref`,
    "@{push}": `${REMOTE}; git remote add s ../r.git; git fetch -q s; git rev-parse --abbrev-ref @{push}; git -c remote.pushDefault=s -c push.default=current rev-parse --abbrev-ref @{push}`,
    "a shallow repository as the remote": `put a 1; put a 2; put a 3; git clone -q --depth 2 file://$PWD ../s; cd; git clone -q s t; git -C t log --format=%s
      git init -q u; cd u; git fetch -q ../s main:x; echo $?; git show-ref; git fetch -q --update-shallow ../s main:x; git log --format=%s x; cat .git/shallow`,
    "a rebase leaves out what upstream has rewritten": `put a 1; put b old; git clone -q . ../c; git reset -q --hard HEAD~; put c new; cd ../c; put d mine; git tag start
      for how in 'pull -q --rebase' 'pull -q --rebase origin main' 'rebase -q' 'rebase -q origin/main' '-c rebase.forkPoint=false rebase -q' '-c rebase.forkPoint=true rebase -q origin/main'; do
        git reset -q --hard start; git $how; git log --format=%s | paste -s; done`,
    "what a remote allows": `${REMOTE}; git push -q origin main:b; git -C ../r.git config receive.denyDeletes true; git push -q origin :b; echo $?
      git -C ../r.git config transfer.hideRefs refs/heads/b; git ls-remote; git -c protocol.file.allow=never fetch; echo $?`,
    "new branches' upstreams": `${REMOTE}; for p in false always inherit simple; do git -c branch.autoSetupMerge=$p branch l$p; git -c branch.autoSetupMerge=$p branch r$p origin/main; done
      git -c branch.autoSetupRebase=always branch z origin/main; git config --get-regexp ^branch
      git -c clone.defaultRemoteName=up clone -q . ../c; git -C ../c remote`,
    "fetching by id, and deepening": `put a 1; put a 2; put a 3; id=$(git rev-parse HEAD~); git init -q ../c; cd ../c
      git fetch -q --depth 1 file://$HOME/repo $id; git log --format=%s FETCH_HEAD; cut -f1,2 .git/FETCH_HEAD
      git fetch -q --depth 2 file://$HOME/repo $id; git log --format=%s FETCH_HEAD`,
  });
});

describe("attributes", () => {
  asRealGit({
    "macros, quotes, and the order of files": String.raw`mkdir d; printf '[attr]m a -b c=1=2\n"x y" m\n*.q m -a\nd/ a\n*.b binary\n' > .gitattributes
      echo '*.q !b' > d/.gitattributes; echo '* g a=0' > ../global; git config core.attributesFile ~/global; echo '*.b diff' > .git/info/attributes
      git check-attr a b c g diff text -- 'x y' d/f.q d/g f.b; git add .; rm .gitattributes; git check-attr c f.q`,
    "line endings, for each rule and content": String.raw`n=0; for c in 'a\n' 'a\r\n' 'a\r\nb\n' 'a\rb\r\n' '\1\r\n'; do n=$((n+1))
        for r in none text auto crlf input; do printf "$c" > $n.$r; done; done; git add .; git commit -qm raw
      for n in *; do cp $n new$n; done
      printf '*.text text\n*.auto text=auto\n*.crlf text=auto eol=crlf\n*.input crlf=input\n' > .gitattributes
      for mode in false input true; do git config core.autocrlf $mode; touch -d 2001-01-0$((++day)) *; git add .; rm *; git checkout -q .
        git ls-files --eol | cut -c1-16 | paste -s; done; git add --renormalize .; git ls-files --eol | cut -c1-8 | paste -s`,
    "core.safecrlf": String.raw`git config core.autocrlf input; printf 'a\r\n' > a; git -c core.safecrlf=true add a 2>&1; git add a 2>&1`,
    "a checkout converts by the attributes that it brings": `put a 1; git switch -qc side; echo '* eol=crlf' > .gitattributes; put '!b' 2
      git switch -q main; git status -s; git switch -q side; od -c '!b'; git switch -q main; rm a; git checkout -q a; od -c a`,
    filters: `echo '*.f filter=f' > .gitattributes; git config filter.f.clean 'tr a-z A-Z'; git config filter.f.smudge 'echo %f >&2; tr A-Z a-z'
      put "it's.f" low; git show "HEAD:it's.f"; rm *.f; git checkout -q . 2>&1; cat *.f; echo more >> "it's.f"; git diff; git hash-object *.f
      git config filter.f.clean false; git add .; git show ":it's.f"; echo x >> "it's.f"; git -c filter.f.required=true add .; echo $?`,
    "ident and encodings": String.raw`printf 'i ident\nu working-tree-encoding=UTF-16LE-BOM\n' > .gitattributes; printf '\377\376a\0\n\0' > u; put i '$Id$'
      rm i u; git checkout -q .; cat i; od -c u; git show HEAD:u; git status -s`,
    archives: String.raw`printf 'v export-subst\nd/ export-ignore\nw eol=crlf\n' > .gitattributes; put d/x 1; put w 2; put v '$Format:%h %s$'
      echo > .gitattributes; git -c tar.umask=077 archive HEAD > ../t; tar tvf ../t | cut -c1-10; tar xOf ../t v w`,
    textconv: String.raw`echo '*.b diff=hex' > .gitattributes; git config diff.hex.textconv 'od -An -c'; printf '\0a' > x.b; put a 1; printf '\0b' > x.b
      git diff; git diff --stat; git diff --no-textconv; git diff-files -p; git commit -qam 2; git log --format=%s -S' b' -- x.b
      git blame -s x.b; git format-patch -1 --stdout | grep -c 'GIT binary'`,
    "other programs that compare": `put a 1; put a 2; git config diff.external 'f() { echo $# $1 $3 $4; cat $2 $5; }; f'
      git diff HEAD~ HEAD; git show --format=; git diff --no-ext-diff HEAD~`,
    "a minified file": `for l in html java fortran csharp; do echo "* diff=$l" > .gitattributes
      { yes 'ab <h1 cd' | head -300 | tr -d '\\n'; seq 9; } > a; git add .; echo x >> a; git diff | grep ^@; done`,
    "words in a language": `echo '* diff=python' > .gitattributes; put a 'x = f(a,b1)+10'; echo 'x += f(a,c)+12' > a; git diff --word-diff`,
    "a filter passes any bytes": String.raw`echo 'b filter=c' > .gitattributes; git config filter.c.clean cat; git config filter.c.smudge cat
      { printf '\357\273\277\0\377\303'; seq 40000; } > b; git add b; git ls-files -s; rm b; git checkout -q b; cksum b`,
    "whitespace rules": String.raw`printf 'b whitespace=tab-in-indent,-blank-at-eol\nc -whitespace\nd whitespace conflict-marker-size=3\n' > .gitattributes
      for f in a b c d; do printf 'x \n\ty\n         z\nw\r\n<<< a\n\n' > $f; done; git add .; git -c core.whitespace=cr-at-eol diff --cached --check`,
    "merge drivers": `printf 'a merge=m\nb conflict-marker-size=9\n' > .gitattributes; put a 0; put b 0; git switch -qc side; put a s; put b s; git switch -q main; put a m; put b m
      git config merge.m.driver 'cat %O %B >> %A; echo %L %P >> %A; false'; git merge side; cat a b; git status -s; git merge --abort
      git -c merge.default=union merge side; cat b`,
  });

  const SAMPLES = {
    bash: ["f() {", "  function g {  # x", "function h() (", "x=1", "f()"],
    cpp: ["int main(void)", "public:", "::a::b()", "  int x;"],
    csharp: ["  public int F(int a)", "  if (a)", "  internal class A", "namespace N", "  public int P", "  F(a);"],
    css: ["a.b {", "  color: red;", "@media x {", "#i,", "top: 0;"],
    elixir: ["  defp f(a) do", "defmodule A do", "x = 1"],
    golang: ["func (a A) F() {", "type A struct {", "type B int", "var x = 1"],
    html: ['  <h2 id="a">T</h2>', "<p>", "<hr>"],
    java: ["public class A {", "  static List<A> f(int a) {", "  return f(a,", "  int x = f(a);", "  } else if (a) {"],
    kotlin: ["  private fun f() {", "data class A(", "val x = 1"],
    markdown: ["  ## Title", "Text", "#no"],
    perl: ["sub f {", "package A;", "my $x;", "=head1 NAME", "sub g;", "BEGIN {"],
    php: ["  public static function f()", "final class A", "echo 1;"],
    python: ["class A:", "    async def f(self):", "x = 1", "    define(1)"],
    ruby: ["  def f", "module A", "x = 1"],
    rust: ["pub(crate) async fn f() {", "  impl<T> A for B {", "struct A;", "use a;"],
    tex: [String.raw`\subsection*{A}`, "text"],
    own: ["Part one: a", "Part two: b", "other"],
  };
  const write = ([name, lines]) =>
    `printf '%s\\n 1\\n' ${lines.map((line) => `'${line}'`).join(" ")} > ${name}; echo '${name} diff=${name}' >> .gitattributes`;
  asRealGit({
    "hunk headers in each language": String.raw`${Object.entries(SAMPLES).map(write).join("\n")}
      git config diff.own.xfuncname $'!two\n^Part ([a-z]+)'; git add .; sed -i 's/^ 1$/ 2/' *; git diff -U0 | grep '^[@d]'; git grep -p ' 2' python`,
  });
});

describe("preferences", () => {
  asRealGit({
    diff: `mkdir d; (seq 20; echo; seq 21 30) > d/a; put b 1; sed -i 's/^[2-9]0$/x/;s/^10$/y/' d/a; cp d/a d/c; git add -N .
      for s in mnemonicPrefix=true noprefix=true context=1 interHunkContext=5 suppressBlankEmpty=true renames=copies relative=true; do
        git -C d -c diff.$s diff; git -C d -c diff.$s diff-files -p a; done; git -c diff.statGraphWidth=9 diff --stat; git -c diff.wordRegex=. diff --word-diff d/a`,
    "log and grep": `put a one; git mv a b; put c two; git tag t; git -c log.follow=true log --format=%s b; git -c log.showRoot=false log --stat --format=%s
      git -c log.excludeDecoration=refs/tags log --oneline --decorate; echo 'N <tester@example.com>' > ../m
      git -c mailmap.file=../m log -1; git -c mailmap.file=../m -c log.mailmap=false log -1; git -c core.abbrev=no log --oneline
      git config grep.patternType extended; git -c grep.column=true grep 'n+e'; git grep -G 'n+e'; git log --format=%s --grep 'w+'`,
    "status and stash": `put d/a 1; put b 2; git mv b c; git -C d -c status.relativePaths=false -c status.renames=false status -s
      touch u; git stash -qu; git -c status.showStash=true status; git -c stash.showPatch=true -c stash.showIncludeUntracked=true stash show`,
    messages: String.raw`git config core.commentChar ';'; echo a > a; git add a; printf '#1 kept\n; gone\n' > ../t; export GIT_EDITOR=true
      git -c commit.template=../t commit -q; echo $?; GIT_EDITOR='sed -i 1s/1/2/' git -c commit.template=../t commit -q; git log --format=%B
      GIT_NOTES_REF=refs/notes/x git notes add -m n; git -c core.notesRef=refs/notes/x log; GIT_REFLOG_ACTION=act put a 2; git reflog -1
      git -c format.subjectPrefix=X -c format.signOff=true -c format.signature=S -c format.numbered=true format-patch -1 --stdout
      env -u GIT_AUTHOR_EMAIL git -c user.useConfigOnly=true commit --allow-empty -m x; echo $?`,
    merges: String.raw`put a 0; git switch -qc side; put a $'x\ns\ny'; git switch -q main; put a $'x\nm\ny'; git -c merge.conflictStyle=zdiff3 merge side; cat a
      git merge --abort; git switch -qc b main~; put b 1; git switch -q main; echo x >> a
      git -c merge.log=true -c merge.stat=false -c merge.suppressDest=x -c merge.autoStash=true -c branch.main.mergeOptions=--signoff merge b; git log -1 --format=%B`,
    "links as plain files, and pathspecs": `ln -s a l; put A 1; git config core.symlinks false; rm l; git checkout -q l; cat l; git status -s
      GIT_ICASE_PATHSPECS=1 git ls-files a; GIT_NOGLOB_PATHSPECS=1 git ls-files '*'; echo x > .gitignore; git -c core.ignoreCase=true check-ignore X`,
  });

  test("a usual personal configuration causes no refusal", async () => {
    const settings = `core.pager=delta core.editor=true core.fsmonitor=true core.ignoreCase=true core.commentChar=auto column.ui=auto
      color.diff.meta=yellow commit.verbose=true commit.gpgSign=false credential.helper=osxkeychain user.signingKey=A gpg.format=ssh
      diff.algorithm=histogram diff.colorMoved=zebra diff.submodule=log submodule.recurse=true merge.conflictStyle=zdiff3 merge.tool=x
      rerere.enabled=true rebase.updateRefs=true rebase.autoSquash=true rebase.missingCommitsCheck=error pull.rebase=merges
      notes.rewriteRef=refs/notes/commits push.autoSetupRemote=true push.gpgSign=if-asked fetch.prune=true transfer.fsckObjects=true
      http.proxy=x tag.sort=version:refname feature.manyFiles=true filter.lfs.process=x filter.lfs.required=true i18n.commitEncoding=utf-8`;
    const { stderr } =
      await run(`${SETUP}for s in ${settings.replaceAll("\n", "")}; do git config --global \${s%=*} \${s#*=}; done
      set -e; ${REMOTE}; git switch -qc side; put b 1; git switch -q main; put c 1; git push -q; git rebase -q main side
      git switch -q main; git merge --no-ff side; git pull -q; git tag -am v v; git tag; git branch; git status; git log -p; git blame a`);
    expect(stderr).toBe("");
  });
});

const CONFLICTING = "put a 0; git switch -qc side; put a 1; put b 2; git switch -q main; put a 3";
const SIGNED = "$(git cat-file commit HEAD | sed '/^committer/a gpgsig x' | git hash-object -w -t commit --stdin)";

test("a pick that was refused is not skipped", async () => {
  const { stdout } = await run(`${SETUP}${CONFLICTING}; git -c rerere.enabled=true cherry-pick ..side; git status -s
    git cherry-pick --continue >/dev/null; git status -s`);
  expect(stdout).toBe("UU a\n");
});

describe("what is not implemented is refused, and changes nothing", () => {
  scripts(
    [
      ["commit.gpgSign", "git config commit.gpgSign true; git commit -q --allow-empty --no-gpg-sign -m 1; put a 1"],
      ["commit.gpgSign", `put a 0; ${FORK}; git -c commit.gpgSign=1 merge side`],
      ["tag.gpgSign", "put a 1; git -c tag.gpgSign=true tag v"],
      ["extensions.objectFormat", "git config extensions.objectFormat sha256; git status"],
      ["GIT_OBJECT_DIRECTORY", "GIT_OBJECT_DIRECTORY=x git add ."],
      ["objects/info/alternates", "put a 1; echo /x > .git/objects/info/alternates; git log"],
      ["refs/replace", "put a 1; git update-ref refs/replace/x HEAD; git --no-replace-objects log; git log"],
      ["core.sparseCheckout", "put a 1; put b 2; git -c core.sparseCheckout=true checkout HEAD~"],
      ["filter.f.process", "echo '* filter=f' > .gitattributes; git -c filter.f.process=x add ."],
      ["rebase.updateRefs", "put a 1; git branch b; put a 2; git -c rebase.updateRefs=true rebase -f --root"],
      ["http.proxy", "git -c http.http://a.test.proxy=x ls-remote http://a.test/r"],
      ["rerere.enabled", `${CONFLICTING}; git -c rerere.enabled=true merge side`],
      ["rr-cache", `${CONFLICTING}; mkdir .git/rr-cache; git merge side`],
      ["core.sharedRepository", "put a 1; git config core.sharedRepository group; git log; git branch b"],
      ["log.showSignature", `put a 1; git config log.showSignature true; git log; git log ${SIGNED}`],
      ["%GS for a signed commit", `put a 1; git log --format=%GS ${SIGNED}`],
      ["trailer.x.key", "git -c trailer.x.key=X commit --allow-empty -m 1 --trailer x:1"],
    ].map(([name, script]) => [
      name,
      SETUP + script,
      { exitCode: 128, stderr: expect.stringMatching(`^fatal: ${name} is not supported[^\n]*\n$`) },
    ]),
    { own: "git implements these" },
  );
});
