import { scripts } from "../../support/run.js";

const GIVEN = `mkdir -p src/lib .git; touch a.c b.c B.h .env 'x y' src/m.c src/lib/n.c .git/h.c
`;

scripts([
  ["a star skips hidden names", `${GIVEN}printf '<%s>' *; echo`, "<B.h><a.c><b.c><src><x y>\n"],
  ["a dot must be matched by a dot", `${GIVEN}echo .* ?env [.]env`, ".env .git ?env [.]env\n"],
  [". and .. match only without globskipdots", `${GIVEN}shopt -u globskipdots; echo .*`, ". .. .env .git\n"],
  ["dotglob", `${GIVEN}shopt -s dotglob; echo *`, ".env .git B.h a.c b.c src x y\n"],
  ["sets, ranges and negation", `${GIVEN}echo [ab].c [!a].? [^a-z].* [[:upper:]]*`, "a.c b.c B.h b.c B.h B.h\n"],
  ["a pattern without a match stays", `${GIVEN}echo *.zip src/*/none [z`, "*.zip src/*/none [z\n"],
  ["nullglob", `${GIVEN}shopt -s nullglob; echo start *.zip plain end`, "start plain end\n"],
  [
    "failglob drops the line",
    `${GIVEN}shopt -s failglob; echo *.zip; echo same
     echo next`,
    { stdout: "next\n", stderr: "memsh: line 2: no match: *.zip\n", exitCode: 0 },
  ],
  ["nocaseglob", `${GIVEN}shopt -s nocaseglob; echo b.* SRC/* S*/M*`, "B.h b.c SRC/* src/m.c\n"],
  ["noglob", `${GIVEN}set -f; echo *.c; set +f; echo *.c`, "*.c\na.c b.c\n"],
  ["a last slash matches directories", `${GIVEN}ln -s src link; echo */ */*/`, "link/ src/ link/lib/ src/lib/\n"],
  [
    "patterns in several parts",
    `${GIVEN}echo */*.c s?c/*/* ./*.h src/../a* ~/b*`,
    "src/m.c src/lib/n.c ./B.h src/../a.c /home/user/b.c\n",
  ],
  [
    "a pattern from a variable matches unless quoted",
    `${GIVEN}p='*.c'; echo $p "$p" "src"/$p`,
    "a.c b.c *.c src/m.c\n",
  ],
  ["a quoted star is literal beside a live one", "touch 'a*' ab; echo \"a*\"* a\\** a*", "a* a* a* ab\n"],
  ["a backslash from a variable escapes", "touch 'a*' ab; p='a\\**'; echo $p", "a*\n"],
  [
    "globstar crosses directories",
    `${GIVEN}shopt -s globstar; echo **/*.c; echo src/**; echo **/`,
    "a.c b.c src/lib/n.c src/m.c\nsrc/ src/lib src/lib/n.c src/m.c\nsrc/ src/lib/\n",
  ],
  ["** is * without globstar", `${GIVEN}echo **/*.c`, "src/m.c\n"],
  [
    "globstar does not follow links",
    `${GIVEN}shopt -s globstar; ln -s src link; echo **/n.c; echo **`,
    "src/lib/n.c\nB.h a.c b.c link src src/lib src/lib/n.c src/m.c x y\n",
  ],
  ["globstar with dotglob", `${GIVEN}shopt -s globstar dotglob; echo **/h.c`, ".git/h.c\n"],
  [
    "GLOBIGNORE removes matches and shows hidden names",
    `${GIVEN}GLOBIGNORE='*.c:src'; echo *; unset GLOBIGNORE; echo *`,
    ".env .git B.h x y\nB.h a.c b.c src x y\n",
  ],
  [
    "extended patterns",
    `${GIVEN}shopt -s extglob
     echo @(a|B).* !(*.c|src) +([a-b]).c ?(a).c *(s|r|c)`,
    "B.h a.c B.h x y a.c b.c a.c src\n",
  ],
  ["a broken link matches", "ln -s gone dead; echo de* de*/", "dead de*/\n"],
  ["an unreadable directory matches nothing", "mkdir d; touch d/f; chmod 0 d; echo d/*", "d/*\n"],
  ["a bracket or dash may be in a set", "touch ] - a; echo []] [a-] [!]a]", "] a [!]a]\n"],
  [
    "a redirection takes a pattern with one match",
    `${GIVEN}echo hi > a.*; cat a.c; echo hi > *.c; echo $?`,
    { stdout: "hi\n1\n", stderr: "memsh: line 2: *.c: ambiguous redirect\n", exitCode: 0 },
  ],
  [
    "an assignment matches no names, but an array does",
    `${GIVEN}v=*.c; l=(*.c); echo "$v" "\${l[@]}"`,
    "*.c a.c b.c\n",
  ],
  [
    "character classes",
    `for c in a Z 5 ' ' _ . $'\\t' é; do for k in alnum alpha blank cntrl digit graph lower print punct space upper word xdigit; do
     [[ $c == [[:$k:]] ]] && printf 1 || printf 0; done; echo; done`,
    "1100011100011\n1100010100110\n1000110100011\n0010000101000\n0000010110010\n0000010110000\n0011000001000\n1100011100010\n",
  ],
  [
    "equivalence classes and collating symbols",
    `[[ a == [[=a=]] ]]; echo $?; [[ - == [[.-.]] ]]; echo $?; [[ b == [[.a.]-c] ]]; echo $?
     [[ a == [[:nope:]] ]]; echo $?`,
    "0\n0\n0\n1\n",
  ],
  ["a reversed range matches nothing", "[[ b == [c-a] ]]; echo $?; [[ b == [!c-a] ]]; echo $?", "1\n0\n"],
  [
    "extended patterns nest",
    `for w in ab abab abc c ''; do [[ $w == +(a@(b|bc)) ]] && printf y || printf n
     [[ $w == !(*(ab)) ]] && echo y || echo n; done`,
    "yn\nyn\nyy\nny\nnn\n",
  ],
]);
