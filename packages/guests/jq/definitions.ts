/** These go ahead of the engine's definitions, and so can call only the builtins that are written in C. */
export const FOUNDATIONS = `
# Bare keys compare much faster than keys in arrays of one.
def _keys(f): [.[] | [f]] | [.[][]] as $k | if length == ($k | length) and .[[[]]] == [] then $k end;
`;

/**
 * What jq 1.8 added or changed, as far as jq itself can say it. Each takes the place of the engine's
 * definition with its signature, or else goes at the end, and can call only those before it there.
 */
export const DEFINITIONS = String.raw`
def limit($n; f):
  if $n > 0 then label $done | foreach f as $x ($n; . - 1; $x, if . > 0 then empty else break $done end)
  elif $n == 0 then empty
  else error("limit doesn't support negative count") end;
def indices($x):
  if type == "array" then .[$x | if type == "array" then . else [.] end]
  elif type == "string" and ($x | type) == "string" then
    if $x == "" then [] elif utf8bytelength == length then _strindices($x) else explode | .[$x | explode] end
  else .[$x] end;
def sort_by(f): _sort_by_impl(_keys(f));
def group_by(f): _group_by_impl(_keys(f));
def unique: if type == "array" then _group_by_impl(.) | map(.[0]) else sort end;
def last(f): reduce f as $x ([]; [$x]) | .[];
def add(f): [f] | add;
def skip($n; f):
  if $n < 0 then error("skip doesn't support negative count")
  else foreach f as $x ($n; . - 1; select(. < 0) | $x) end;
def _shown: "\(type) (\(tojson | if length > 29 then .[:25] + "..." + .[-1:] end))";
def toboolean:
  if . == true or . == "true" then true
  elif . == false or . == "false" then false
  else error(_shown + " cannot be parsed as a boolean") end;
def _tonumber: tonumber;
def tonumber:
  if type == "string" and (.[:1] <= " " or .[-1:] <= " " or contains("\u0000")) then error(_shown + " cannot be parsed as a number")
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
def _urid:
  def invalid: error(_shown + " is not a valid uri encoding");
  def digit: . % 32 + if . > 64 then 9 else -16 end;
  tostring | . as $s | if test("%(?![0-9a-fA-F]{2})") then invalid end
  | gsub("(?<x>(%..)+)"; [.x[1:] / "%" | .[] | explode | map(digit) | .[0] * 16 + .[1]] as $b
    | reduce $b[] as $c ([0]; if $c < 128 then . + [$c] elif $c < 192 then .[-1] = .[-1] * 64 + $c % 64
      else . + [$c % if $c < 224 then 32 elif $c < 240 then 16 else 8 end] end)
    | .[1:] | implode | if utf8bytelength != ($b | length) then $s | invalid end);
def _padded: if type == "array" then . + [0, 0, 0, 0, 0, 0, 0, 0][length:] end;
def _mktime: mktime;
def mktime: _padded | _mktime;
def _strftime($f): strftime($f);
def _strflocaltime($f): strflocaltime($f);
def _dated($name; $f; offset; zone; print):
  def two: 100 + floor | tostring[1:];
  if $f == "" then "" elif ($f | type) != "string" then error($name + "/1 requires a string format")
  else _padded | . as $t | [., ($f | if contains("%z") or contains("%Z") then gsub("%(?<c>.)"; if .c == "Z" then $t | zone
    elif .c == "z" then $t | offset / 60 | (if . < 0 then "-" else "+" end) + (abs | (. / 60 | two) + (. % 60 | two))
    else "%" + .c end) end)] | print end;
def strftime($f): _dated("strftime"; $f; 0; "GMT"; .[1] as $g | .[0] | _strftime($g));
def strflocaltime($f):
  def offset: if type == "array" then mktime end | floor | (localtime | mktime) - .;
  _dated("strflocaltime"; $f; offset; _zones[offset | tostring] // ""; .[1] as $g | .[0] | _strflocaltime($g));
def del(f): delpaths([path(f) | select(.[-1] | type != "number" or (isnan | not))]);
def gamma: lgamma;
def have_decnum: true;
def have_literal_numbers: true;
`;

/** How the engine's own definitions start, in its data. */
export const FIRST_DEFINITION = "def halt_error:";
