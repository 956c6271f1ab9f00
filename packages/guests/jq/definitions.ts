/** What jq 1.8 added or changed, as far as jq itself can say it. Each may use the engine's builtins and those above it. */
export const DEFINITIONS = String.raw`
def limit($n; f):
  if $n > 0 then label $done | foreach f as $x ($n; . - 1; $x, if . > 0 then empty else break $done end)
  elif $n == 0 then empty
  else error("limit doesn't support negative count") end;
def last(f): reduce f as $x ([]; [$x]) | .[];
def add(f): [f] | add;
def skip($n; f):
  if $n < 0 then error("skip doesn't support negative count")
  else foreach f as $x ($n; . - 1; select(. < 0) | $x) end;
def _shown: "\(type) (\(tojson | if length > 14 then .[:11] + "..." end))";
def toboolean:
  if . == true or . == "true" then true
  elif . == false or . == "false" then false
  else error(_shown + " cannot be parsed as a boolean") end;
def _tonumber: tonumber;
def tonumber:
  if type == "string" and (. != "" and (.[:1] <= " " or .[-1:] <= " ")) then error(_shown + " cannot be parsed as a number")
  else _tonumber end;
def _trim(f):
  if type != "string" then error("trim input must be a string") end
  | first(explode as $c | ($c | length | f) as $i | $c[$i]
    | select((. > 8 and . < 14) or (. > 8191 and . < 8203) or IN(32, 133, 160, 5760, 8232, 8233, 8239, 8287, 12288) | not) | $i);
def ltrim: .[_trim(range(.)) // length:];
def rtrim: .[:(_trim(range(. - 1; -1; -1)) // -1) + 1];
def trim: ltrim | rtrim;
def ltrimstr($s): if startswith($s) then .[$s | length:] end;
def rtrimstr($s): if endswith($s) then .[:length - ($s | length)] end;
def trimstr($s): ltrimstr($s) | rtrimstr($s);
def have_decnum: true;
def have_literal_numbers: true;
`;
