import { rule, sentences } from "./grammar.js";

const TEXT = String.raw`printf 'abc ab\n\naab 12 b\nB,a  é.c\n3.5 -2 010\nbab' >in; `;

const REGEX = {
  extended: rule`‹piece› ¦ ‹piece›‹piece› ¦ ‹piece›‹piece›‹piece› ¦ ‹piece›|‹extended› ¦ ^‹piece› ¦ ‹piece›$ ¦ \<‹piece› ¦ ‹piece›\>`,
  piece: rule`a ¦ ‹atom› ¦ ‹atom› ¦ ‹atom›* ¦ ‹atom›+ ¦ ‹atom›? ¦ ‹atom›{2} ¦ ‹atom›{0,2}`,
  atom: rule`a ¦ ‹letter› ¦ ‹letter› ¦ ‹letter› ¦ (‹group›)`,
  // No anchors: the C library gets them wrong in a repeated group.
  group: rule`‹piece› ¦ ‹piece›‹piece› ¦ ‹piece›|‹group›`,
  letter: rule`a ¦ b ¦ c ¦ . ¦ é ¦ \. ¦ [ab] ¦ [^a] ¦ [[:digit:]] ¦ []a-c] ¦ \w ¦ \s ¦ \W`,
  basic: rule`a ¦ ‹letter› ¦ ‹letter›* ¦ ‹letter›\+ ¦ ‹basic›‹basic› ¦ \(‹basic›\) ¦ ‹letter›\|‹letter› ¦ ^‹letter› ¦ ‹letter›$ ¦ ‹letter›\{1,2\} ¦ \(.\)\1`,
};

export const regexes = sentences({
  ...REGEX,
  start: rule`
    grep -E‹flag› '‹extended›' in ¦ grep -‹flag› '‹basic›' in ¦ sed -E 's/‹extended›/<&>/g' in ¦ grep -oP '‹piece›‹piece›' in
    awk '{ print match($0, /‹extended›/), RLENGTH, gsub(/‹extended›/, "<&>"), $0 }' in
    r='(‹piece›)(‹piece›)'; [[ 'aab abc' =~ $r ]]; printf '<%s>' "§{BASH_REMATCH[@]}"`,
  flag: rule`n ¦ o ¦ ob ¦ oi ¦ w ¦ ow ¦ x ¦ vc ¦ nA1 ¦ m2`,
}).map((script) => TEXT + script);

export const sedPrograms = sentences({
  ...REGEX,
  start: rule`sed ‹option› '‹commands›' in ¦ sed ‹option› '‹commands›↵‹commands›' in in ¦ sed -i '‹commands›' in; cat in`,
  option: rule`∅ ¦ ∅ ¦ -n ¦ -s ¦ -z`,
  commands: rule`p ¦ ‹command› ¦ ‹command›↵‹command› ¦ ‹command›↵‹command›↵‹command›`,
  command: rule`p ¦ ‹action› ¦ ‹address›‹action› ¦ ‹address›‹action› ¦ ‹address›!‹action› ¦ ‹address›{↵‹commands›↵}`,
  address: rule`1 ¦ $ ¦ 3 ¦ /‹basic›/ ¦ 2,4 ¦ 4,2 ¦ /a/,/b/ ¦ 0,/a/ ¦ 2,+1 ¦ 1~2 ¦ 2,~4 ¦ /b/I,$ ¦ /^$/`,
  action: rule`
    p ¦ d ¦ n ¦ N ¦ g ¦ G ¦ h ¦ H ¦ x ¦ P ¦ = ¦ l ¦ l 5 ¦ z ¦ q ¦ Q3 ¦ b ¦ t ¦ T ¦ F ¦ a x ¦ i\↵ y ¦ c z ¦ y/ab/\né/ ¦ r in ¦ R in
    s/‹basic›/‹replacement›/‹flags› ¦ s/‹basic›/‹replacement›/‹flags› ¦ s/‹basic›/‹replacement›/‹flags›`,
  replacement: rule`x ¦ ∅ ¦ [&] ¦ \n ¦ \U&x\Ey ¦ \u& ¦ \& ¦ \t`,
  flags: rule`∅ ¦ g ¦ 2 ¦ 2g ¦ p ¦ I ¦ Mg`,
}).map((script) => TEXT + script);

export const awkPrograms = sentences({
  ...REGEX,
  start: rule`awk ‹option› 'function f(p, q) { q = p p; return q } ‹pattern› { ‹statement›; ‹statement›; print x, $0 } END { print ‹value› }' in`,
  option: rule`∅ ¦ ∅ ¦ -F, ¦ -F'[ b]' ¦ -v OFS=- ¦ -v RS= ¦ -v x=010 ¦ -v FS= ¦ -v CONVFMT=%.2f ¦ -v 'RS=b+' ¦ -v IGNORECASE=1`,
  pattern: rule`∅ ¦ ∅ ¦ /‹piece›/ ¦ NR == 2, /b/ ¦ (‹value›)`,
  statement: rule`
    x++ ¦ print (‹value›), (‹value›) ¦ print (‹value›) ¦ ‹place› = ‹value› ¦ ‹place› += ‹value› ¦ NF = 2 ¦ printf "‹format›|", (‹value›)
    if (‹value›) { ‹statement› } else { ‹statement› } ¦ for (i = 0; i < 2; i++) { ‹statement› } ¦ getline ¦ getline x ¦ delete a[1]
    gsub(/‹piece›/, "[&\\&]", ‹place›) ¦ sub(/‹piece›/, "") ¦ if (NR % 2) next`,
  place: rule`x ¦ y ¦ $1 ¦ $0 ¦ $5 ¦ $NF ¦ a[1] ¦ a[$1]`,
  format: rule`%s ¦ %d ¦ %5.2f ¦ %-5s ¦ %.2s ¦ %05d ¦ %x ¦ %e ¦ %g ¦ %+i ¦ %#o ¦ %.3d`,
  value: rule`
    1 ¦ 0 ¦ 2.5 ¦ 1e6 ¦ 0.1 ¦ "" ¦ "a" ¦ "3x" ¦ "10" ¦ NF ¦ NR ¦ $2 ¦ ‹place› ¦ ‹place› ¦ (‹value› ‹operator› ‹value›) ¦ (‹value› ‹operator› ‹value›)
    ‹value› + ‹value› * ‹value› ¦ (‹value›) (‹value›) ¦ (- ‹value›) ¦ (!‹value›) ¦ (‹value› ? ‹value› : ‹value›) ¦ length(‹value›) ¦ int(‹value›)
    substr(‹value›, ‹value›, ‹value›) ¦ index(‹value›, "a") ¦ split(‹value›, a, /‹piece›/) ¦ toupper(‹value›) ¦ f(‹value›) ¦ (1 in a)
    gensub(/(‹piece›)/, "<\\1>", "g", ‹value›) ¦ (‹value› ~ /‹piece›/)`,
  operator: rule`+ ¦ - ¦ * ¦ / ¦ % ¦ < ¦ == ¦ >= ¦ && ¦ ||`,
}).map((script) => TEXT + script);
