import { rule, sentences } from "./grammar.js";

// `§` stands for `$`, which a template literal would take for its own.
const WORDS = {
  word: rule`‹part› ¦ ‹part›‹part› ¦ ‹part›‹part›‹part› ¦ ‹expansion› ¦ "‹expansion›"`,
  part: rule`
    a ¦ b ¦ 1 ¦ - ¦ : ¦ = ¦ é ¦ * ¦ ? ¦ [ab] ¦ \* ¦ \ ∅ ¦ \\ ¦ '' ¦ "" ¦ 'a b' ¦ '*' ¦ $'a\tb' ¦ {a,b} ¦ {1..3} ¦ {,‹part›}
    "‹inner›" ¦ "‹inner›‹inner›" ¦ ‹expansion› ¦ ‹expansion› ¦ ‹expansion› ¦ ‹expansion›`,
  inner: rule`a ¦ ∅ ∅ ¦ * ¦ \" ¦ \a ¦ \$ ¦ ‹expansion› ¦ ‹expansion› ¦ ‹expansion›`,
  name: rule`s ¦ e ¦ u ¦ n ¦ g ¦ p ¦ 1 ¦ 2 ¦ @ ¦ * ¦ a ¦ a[@] ¦ a[*] ¦ a[1] ¦ a[-1] ¦ z[@] ¦ m[k] ¦ m[@] ¦ !r`,
  expansion: rule`
    §{s} ¦ §{‹name›} ¦ §{‹name›} ¦ "$@" ¦ §{#a[@]} ¦ §{#s} ¦ §{!a[@]} ¦ §{‹name›‹fallback›‹operand›} ¦ §{‹name›‹trim›‹pattern›}
    §{‹name›/‹pattern›/‹operand›} ¦ §{‹name›//‹pattern›/‹operand›} ¦ §{‹name›/#‹pattern›/&&} ¦ §{‹name›/%‹pattern›}
    §{‹name›: ‹small›} ¦ §{‹name›: ‹small›:‹small›} ¦ §{‹name›‹transform›} ¦ $(echo ‹word›) ¦ $((‹sum›))`,
  operand: rule`x ¦ ∅ ¦ x y ¦ "x y" ¦ 'q' ¦ \& ¦ & ¦ ‹expansion› ¦ "‹expansion›"`,
  fallback: rule`- ¦ :- ¦ + ¦ :+`,
  trim: rule`# ¦ ## ¦ % ¦ %%`,
  transform: rule`^ ¦ ^^ ¦ , ¦ ,, ¦ ^^[ab] ¦ @Q ¦ @U ¦ @u ¦ @L ¦ @E ¦ @a`,
  pattern: rule`
    a ¦ * ¦ ? ¦ b ¦ [a-c] ¦ [!a] ¦ [[:space:]] ¦ \* ¦ "*" ¦ $g ¦ "$g" ¦ $e ¦ ‹pattern›‹pattern› ¦ ‹pattern›‹pattern›
    @(‹pattern›|‹pattern›) ¦ +(‹pattern›) ¦ ?(‹pattern›)b`,
  small: rule`1 ¦ 2 ¦ 3 ¦ -1 ¦ -2 ¦ 9 ¦ n`,
  sum: rule`
    1 ¦ 0 ¦ 7 ¦ n ¦ u ¦ $n ¦ 010 ¦ 0x1f ¦ 2#101 ¦ 9223372036854775807 ¦ 4294967296 ¦ (‹sum›) ¦ - ‹sum› ¦ ! ‹sum› ¦ ~ ‹sum› ¦ n++ ¦ --n
    ‹sum› ‹operator› ‹sum› ¦ ‹sum› ‹operator› ‹sum› ¦ ‹sum› ‹operator› ‹sum› ¦ ‹sum› ‹operator› ‹sum› ¦ (n ‹assign› ‹sum›)
    ‹sum› ? ‹sum› : ‹sum›`,
  operator: rule`+ ¦ - ¦ * ¦ / ¦ % ¦ << ¦ >> ¦ & ¦ | ¦ ^ ¦ && ¦ || ¦ < ¦ <= ¦ == ¦ != ¦ ,`,
  assign: rule`= ¦ += ¦ *= ¦ ^= ¦ <<=`,
  separators: rule`: ¦ : ¦ : ¦ IFS=: ¦ IFS= ¦ IFS=' :' ¦ unset IFS ¦ set -f ¦ shopt -s nullglob ¦ set --`,
};

const PRELUDE = `shopt -s extglob
s='ab  c:a' e= n=3 g='a*' p=' x: :y ' r=s a=(a 'b c' '' 'é:') z=(); declare -A m=([k]='v w'); set -- 'a b' '' c
: >aa >ab >'b c'; show() { printf '<%s>' "$#" "$@"; echo; }
`;

export const words = sentences({
  ...WORDS,
  start: rule`
    ‹separators›; show ‹word› ‹word› ¦ ‹separators›; show ‹word› ¦ ‹separators›; v=‹word›; show "$v"
    ‹separators›; v=(‹word›); show "§{v[@]}" ¦ cat <<E↵‹inner›‹inner›↵E ¦ show $((‹sum›)) $n
    ‹separators›; read x y <<<"‹inner›‹inner›"; show "$x" "$y" ¦ [[ $s == ‹pattern›* ]]; echo $?`,
}).map((script) => PRELUDE + script);

export const control = sentences({
  start: rule`‹option›↵f() { ‹list›; }↵‹call›; ‹list›↵echo "end $? $x"; cat o p 2>/dev/null`,
  option: rule`: ¦ : ¦ set -e ¦ set -o pipefail ¦ set -eE; trap 'echo ERR >&9' ERR ¦ trap 'echo "exit $?"' EXIT ¦ set -u ¦ shopt -s lastpipe`,
  call: rule`f ¦ f || echo no ¦ x=$(f) ¦ f | cat ¦ ! f ¦ f ‹redirect› ¦ x=5 f`,
  list: rule`‹simple› ¦ ‹command› ¦ ‹command›; ‹command› ¦ ‹command› && ‹command› ¦ ‹command› || ‹command› ¦ ‹command›; echo $?`,
  command: rule`
    ‹simple› ¦ ‹simple› ¦ ‹simple› ‹redirect› ¦ { ‹list›; } ¦ ( ‹list› ) ¦ { ‹list›; } ‹redirect› ‹redirect› ¦ ! ‹simple›
    if ‹list›; then ‹list›; else ‹list›; fi ¦ if ‹list›; then ‹list›; fi ¦ for i in 1 2; do ‹list›; done
    for ((j=0; j<2; j++)); do ‹simple›; ‹jump›; echo j; done ¦ while read -r l; do ‹list›; done <<<$'1\n2'
    case $x in 1) ‹list› ;& 2) ‹list› ;;& *) ‹list› ;; esac ¦ { ‹list›; } | cat ¦ x=$( ‹list› ) ¦ eval '‹simple›'
    for i in 1 2; do for k in 1 2; do ‹jump›; echo $k; done; echo $i; done`,
  jump: rule`break ¦ continue ¦ break 2 ¦ continue 2 ¦ ‹simple› || break`,
  simple: rule`
    echo a ¦ echo "$x" ¦ echo $? ¦ true ¦ false ¦ false ¦ x=1 ¦ x=2 ¦ x+=1 ¦ ((x++)) ¦ [[ $x ]] ¦ [ "$x" = 1 ] ¦ return 3 ¦ exit 4
    local x=7 ¦ unset x ¦ echo e >&2 ¦ echo t >&3 ¦ nosuch ¦ echo §{PIPESTATUS[@]} ¦ readonly x ¦ : §{u?} ¦ shift ¦ echo $((1/0))`,
  redirect: rule`>>o ¦ >p ¦ 2>&1 ¦ 3>&1 ¦ >&2 ¦ &>>o ¦ </dev/null ¦ <missing ¦ 2>/dev/null ¦ 3>&- ¦ <<<w`,
}).map((script) => `exec 9>&1; x=0\n${script}`);
