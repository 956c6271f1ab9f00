import { scripts } from "../../support/run.js";

scripts([
  [
    "a malformed %w stays as it is",
    "git init -q; git commit -q --allow-empty -m x; git log --format='%w(9,-1)%s'",
    "%w(9,-1)x\n",
    { own: "git has no default identity" },
  ],
  [
    "ls-files --eol",
    "git init -q -b main; git config user.name a; git config user.email a@b; printf 'a\\r\\n' >c; printf 'a\\r\\nb\\n' >m; printf x >n; echo 'n text eol=lf' >.gitattributes; git add c m n; git ls-files --eol",
    "i/crlf  w/crlf  attr/                 \tc\ni/mixed w/mixed attr/                 \tm\ni/none  w/none  attr/text eol=lf      \tn\n",
  ],
  [
    "check-attr",
    "git init -q -b main; git config user.name a; git config user.email a@b; echo '*.a binary x=1' >.gitattributes; git check-attr binary text x y -- f.a",
    "f.a: binary: set\nf.a: text: unset\nf.a: x: 1\nf.a: y: unspecified\n",
  ],
  [
    "merge-file",
    "seq 5 >b; sed 1s/1/x/ b >o; sed '1s/1/y/;$d' b >t; git merge-file -p -L mine o b t; echo $?; git merge-file --theirs o b t; cat o",
    "<<<<<<< mine\nx\n=======\ny\n>>>>>>> t\n2\n3\n4\n1\ny\n2\n3\n4\n",
  ],
  [
    "stripspace and var",
    "git init -q -b main; git config user.name a; git config user.email a@b; printf '\\na  \\n\\n\\n# b\\n' | git stripspace -s; GIT_AUTHOR_DATE='@86400 +0100' git var GIT_AUTHOR_IDENT",
    "a\na <a@b> 86400 +0100\n",
  ],
  [
    "count-objects and whatchanged",
    "git init -q -b main; git config user.name a; git config user.email a@b; echo a >f; git add f; git commit -qm one; git count-objects; git whatchanged --format=%s",
    "3 objects, 12 kilobytes\none\n\n:000000 100644 0000000 7898192 A\tf\n",
  ],
  [
    "archive makes a zip file",
    "git init -q -b main; git config user.name a; git config user.email a@b; mkdir d; seq 99 >d/f; git add d; git commit -qm one; git archive -o a.zip HEAD; unzip -Z1 a.zip; unzip -p a.zip | wc -l",
    "d/\nd/f\n99\n",
  ],
  [
    "branch -vv names another work tree",
    "git init -q -b main; git config user.name a; git config user.email a@b; git commit -q --allow-empty -m one; git worktree add -q w; git branch -vv | sed -E 's/[0-9a-f]{7}/ID/'",
    "* main ID one\n+ w    ID (/home/user/w) one\n",
  ],
]);
