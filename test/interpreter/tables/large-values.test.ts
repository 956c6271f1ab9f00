import { scripts } from "../../support/run.js";

scripts([
  [
    "a long value is split like a short one",
    "v=$(seq -s ' , ' 30000); IFS=' ,'; set -- $v; echo $# $1 ${30000}; IFS=$'\\t'; set -- $v; echo $#",
    "30000 1 30000\n1\n",
  ],
  [
    "a long value is trimmed and replaced",
    "v=$(seq -s / 3000); echo ${v##*/} ${v%%/*}; w=${v//[0-8]}; echo ${#w}; w=${v/299?\\//}; echo ${w: -12}",
    "3000 1\n3899\n98/2999/3000\n",
  ],
  [
    "a long text is a pattern",
    'v=$(seq -s x 30000); w=a${v}b; [[ $w == a"$v"* && $w != "$v"* ]] && echo "${w/#a"$v"/-}"',
    "-b\n",
  ],
  [
    "a long value with wide characters is sliced",
    "printf -v v 'é😀%.0s' {1..40000}; echo ${#v} ${v:79997:2} ${v: -1}",
    "80000 😀é 😀\n",
  ],
  [
    "a long value is quoted and read back",
    'v=$(seq -f "it\'s %g" 20000); eval "w=${v@Q}"; [ "$v" = "$w" ] && printf %q "$v" | cksum',
    "2404760626 248895\n",
  ],
  [
    "escapes are read throughout a long value",
    'printf -v v \'a\\\\tb\\\\x41%.0s\' {1..20000}; echo -e "$v" | cksum; printf %b "$v" | cksum',
    "1934164318 80001\n1235112365 80000\n",
  ],
  [
    "a long line is read into fields",
    "seq -s : 30000 | { IFS=: read -ra l; echo ${#l[@]} ${l[-1]}; }",
    "30000 30000\n",
  ],
  [
    "a sparse array with many elements",
    "for ((i=3000;i>0;i--)); do l[i*7]=$i; done; for ((i=1;i<3000;i++)); do unset 'l[i*7]'; done; declare -p l",
    'declare -a l=([21000]="3000")\n',
  ],
]);
