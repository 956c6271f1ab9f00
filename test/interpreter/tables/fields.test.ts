import { scripts } from "../../support/run.js";

scripts([
  ["blanks around and between fields collapse", "v=$' a \\t b\\n\\nc '; printf '<%s>' $v; echo", "<a><b><c>\n"],
  ["other separators keep empty fields, but for the last", "IFS=:; v=:a::b:; printf '<%s>' $v; echo", "<><a><><b>\n"],
  ["blanks join a separator beside them", "IFS=' ,'; v=' a , b ,, c '; printf '<%s>' $v; echo", "<a><b><><c>\n"],
  [
    "only expansions are split",
    "IFS=x; v=1x2; printf '<%s>' axb $v cx$v $(echo 3x4); echo",
    "<axb><1><2><cx1><2><3><4>\n",
  ],
  ["an empty IFS splits nothing", "IFS=; v='a b'; e=; printf '<%s>' $v $e; echo", "<a b>\n"],
  [
    "an unset IFS is the default",
    "IFS=:; unset IFS; v='a:b c'; set -- 1 2; printf '<%s>' $v \"$*\"; echo",
    "<a:b><c><1 2>\n",
  ],
  ["a number is split too", "IFS=0; printf '<%s>' $((10203)); echo", "<1><2><3>\n"],
  ["a separator may be any character", "IFS='é*\\'; v='aéb*c\\d'; printf '<%s>' $v; echo", "<a><b><c><d>\n"],
  [
    "an empty quote beside an expansion makes a field",
    "v=' a '; printf '<%s>' ''$v\"\" x${v}y; echo",
    "<><a><><x><a><y>\n",
  ],
  ["an empty expansion makes a field only if quoted", "e=; set -- $e \"$e\" $e$e $e''; echo $#", "2\n"],
  [
    '"$@" joins its neighbours at both ends',
    'set -- a b c; printf \'<%s>\' "x$@y" "$@$@"; echo',
    "<xa><b><cy><a><b><ca><b><c>\n",
  ],
  [
    '"$@" of no arguments is no field',
    'n() { echo $#; }; n "$@"; n "$@$@"; n "$@"\'\'; n "$*"; n "${l[@]}"',
    "0\n0\n1\n1\n0\n",
  ],
  [
    '"$*" joins with the first separator',
    'set -- a b; IFS=-+; echo "$*"; IFS=; echo "$*"; IFS=é; echo "$*"',
    "a-b\nab\naéb\n",
  ],
  ["unquoted lists are split again", "set -- 'a b' '' c; printf '<%s>' $@ / $*; echo", "<a><b><c></><a><b><c>\n"],
  [
    "unquoted lists stay apart with an empty IFS",
    "set -- 'a b' '' c; IFS=; printf '<%s>' $* / $@; echo",
    "<a b><c></><a b><c>\n",
  ],
  [
    "an assignment joins $@ with spaces and $* with IFS",
    'set -- a b; IFS=:; x=$@ y=$* z="$@"; echo "$x $y $z"',
    "a b a:b a b\n",
  ],
  [
    "declarations do not split their values",
    "v='a  b'; f() { local l=$v; export e=$v; readonly r=$v; echo \"$l|$e|$r\"; }; f",
    "a  b|a  b|a  b\n",
  ],
  ["a declaration by an indirect name does split", "v='a b'; d=declare; $d w=$v; echo \"$w\"", "a\n"],
  [
    "a local IFS ends with its function",
    "f() { local IFS=,; set -- $1; echo $#; }; v=a,b; f $v; set -- $v; echo $#",
    "2\n1\n",
  ],
  ["IFS before a command does not split its arguments", "v=a:b; IFS=: printf '<%s>' $v; echo", "<a:b>\n"],
  [
    "case, [[ and here-strings do not split",
    "v='a  *'; case $v in 'a  *') echo one;; esac; [[ $v = 'a  *' ]] && cat <<< $v",
    "one\na  *\n",
  ],
  [
    "a newline alone as IFS skips empty lines",
    "IFS=$'\\n'; printf '<%s>' $(printf 'a b\\n\\nc\\n'); echo",
    "<a b><c>\n",
  ],
]);
