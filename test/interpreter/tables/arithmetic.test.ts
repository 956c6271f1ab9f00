import { A_MESSAGE, scripts } from "../../support/run.js";

scripts([
  [
    "precedence",
    "echo $((2+3*4)) $((1<<2+1)) $((1|2^3&4)) $((1<2==1)) $((-2**2)) $((2**3**2)) $((10-3-2))",
    "14 8 3 1 4 512 5\n",
  ],
  ["division truncates towards zero", "echo $((7/2)) $((-7/2)) $((-7%3)) $((7%-3))", "3 -3 -1 1\n"],
  ["unary operators", "echo $((!5)) $((!!5)) $((~5)) $((- -5)) $((+-+5)) $((--5))", "0 1 -6 5 -5 5\n"],
  ["comparisons", "echo $((1<1)) $((1<=1)) $((2>1)) $((1>=2)) $((1!=1))", "0 1 1 0 0\n"],
  ["bases", "echo $((0x1F)) $((017)) $((2#1010)) $((36#Z)) $((64#Z)) $((64#@_)) $((10#09))", "31 15 10 35 61 4031 9\n"],
  [
    "a digit too great for its base",
    "for n in 08 2#2 65#1 1#0 0xg 12a; do (echo $(($n))); done",
    {
      stdout: "",
      stderr:
        'memsh: line 1: 08: value too great for base (error token is "08")\nmemsh: line 1: 2#2: value too great for base (error token is "2#2")\nmemsh: line 1: 65#1: invalid arithmetic base (error token is "65#1")\nmemsh: line 1: 1#0: invalid arithmetic base (error token is "1#0")\nmemsh: line 1: 0xg: value too great for base (error token is "0xg")\nmemsh: line 1: 12a: value too great for base (error token is "12a")\n',
      exitCode: 1,
    },
  ],
  [
    "64 bits wrap",
    "echo $((2**63)) $((2**63-1)) $((2**64)) $((9223372036854775807+1)) $((3037000500*3037000500))",
    "-9223372036854775808 9223372036854775807 0 -9223372036854775808 -9223372036709301616\n",
  ],
  [
    "numbers beyond a double stay exact",
    "n=9007199254740993; echo $((n+2)) $((n%10)) $((n/3)) $((n>n-1)) $((-n)) $((n==n-1))",
    "9007199254740995 3 3002399751580331 1 -9007199254740993 0\n",
  ],
  [
    "bits of large numbers",
    "n=$((1<<40|5)); echo $((n&0xFFFFFFFFFF)) $((n^n-1)) $((~n)) $((n>>38)) $((-1>>60)) $((1<<63)) $((1<<64))",
    "5 1 -1099511627782 4 -1 -9223372036854775808 1\n",
  ],
  [
    "the least number divided by -1",
    "m=$((1<<63)); echo $((m/-1)) $((m%-1)) $((-m))",
    "-9223372036854775808 0 -9223372036854775808\n",
  ],
  ["a literal too large wraps", "echo $((18446744073709551617)) $((0xFFFFFFFFFFFFFFFF))", "1 -1\n"],
  [
    "every assignment operator",
    "n=7; for op in + - '*' / % '<<' '>>' '&' '|' '^'; do m=$n; printf '%s ' $((m $op= 3)); done; echo",
    "10 4 21 2 1 56 0 3 7 4 \n",
  ],
  ["increments before and after", "n=5; echo $((n++)) $((++n)) $((n--)) $((--n)) $((n+++1)) $n", "5 7 7 5 6 6\n"],
  ["assignments chain, and a comma gives the last", "echo $((a=b=4, a+=b*=2, a)) $b", "12 8\n"],
  [
    "&& || and ?: skip what they do not need",
    ': $((0&&a++)) $((1||b++)) $((1?c++:d++)) $((0&&1/0)); echo "$a|$b|$c|$d"',
    "||1|\n",
  ],
  ["conditionals nest", "for n in -4 0 9; do echo $((n<0?-1:n>0?1:0)); done", "-1\n0\n1\n"],
  ["a variable holds an expression", "a='b+1' b='c*2' c=4; echo $((a*2)) $(($a*2))", "18 10\n"],
  ["unset and blank are zero", "e= s=' '; echo $((u+e+s)) $(()) $(( ))", "0 0 0\n"],
  ["a variable that names itself is an error", "a=b b=a; (echo $((a))) 2>/dev/null; echo $?", "1\n"],
  [
    "elements in arithmetic",
    "l=(3 4 5); i=0; ((l[i++]+=10, l[-1]++, l[l[1]]=9)); echo ${l[@]} $i $((l))",
    "13 4 6 9 1 13\n",
  ],
  [
    "keys in arithmetic",
    "declare -A m; k='a b'; ((m[$k]=2, m[x]++, m[$k]*=3)); echo ${m[$k]} ${m[x]} $((m[none]))",
    "6 1 0\n",
  ],
  ["expansions and quotes inside", 'v=abc; echo $((${#v} + $(echo 2) * "3" + $((1)) + `echo 1`))', "11\n"],
  [
    "an expansion may be an operator or part of a name",
    "op=- n1=8 i=1; echo $((5 $op 2)) $((n$i)) $((${i}0))",
    "3 8 10\n",
  ],
  ["newlines inside", "echo $((1 +\n2 \\\n* 3))", "7\n"],
  ["the old brackets", 'n=2; echo $[n*3] "$[n+1]"', "6 3\n"],
  ["(( )) succeeds unless zero", "((2)); echo $?; ((0)); echo $?; ((n=0)); echo $?; (( )); echo $?", "0\n1\n1\n1\n"],
  [
    "let takes the status of its last",
    "let a=1 b=a-1; echo $? $a $b; let 'c = 2 * 3'; echo $? $c; let",
    { stdout: "1 1 0\n0 6\n", stderr: "memsh: line 1: let: expression expected\n", exitCode: 1 },
  ],
  [
    "division by zero drops the line",
    "echo $((1/0)); echo same\necho $((1%0))\necho next",
    {
      stdout: "next\n",
      stderr:
        'memsh: line 1: 1/0: division by 0 (error token is "0")\nmemsh: line 2: 1%0: division by 0 (error token is "0")\n',
      exitCode: 0,
    },
  ],
  [
    "an error in (( )) only fails it",
    "((1/0)); echo $?; let 1+; echo $?",
    {
      stdout: "1\n1\n",
      stderr:
        'memsh: line 1: ((: 1/0: division by 0 (error token is "0")\nmemsh: line 1: let: 1+: syntax error: operand expected (error token is "+")\n',
      exitCode: 0,
    },
  ],
  ["a negative exponent", "echo $((2**-1))", { stdout: "", stderr: A_MESSAGE, exitCode: 1 }],
  [
    "malformed expressions",
    `for e in '1+' '1 2' '(1' '1?2' '3=4' '1.5' '++' 'a[' '5++' "'1'" '1 @ 2'; do (: $(($e))) 2>/dev/null || echo "$e"
     done`,
    "1+\n1 2\n(1\n1?2\n3=4\n1.5\n++\na[\n5++\n'1'\n1 @ 2\n",
  ],
  [
    "a readonly variable refuses arithmetic",
    "readonly n=1; ((n++)); echo $? $n",
    { stdout: "1 1\n", stderr: A_MESSAGE, exitCode: 0 },
  ],
  [
    "an integer variable evaluates what it is given",
    "declare -i n=2*3; n+=n; echo $n; n=word; echo $n; read n <<< 4+4; echo $n; declare +i n; n+=1; echo $n",
    "12\n0\n8\n81\n",
  ],
  ["an integer array evaluates each element", "declare -ai l=(1+1 2*3); l[0]+=5; l+=(9-1); echo ${l[@]}", "7 6 8\n"],
  [
    "nounset applies to arithmetic",
    "set -u; (echo $((u+1))); ((w=2)); echo $w",
    { stdout: "2\n", stderr: "memsh: line 1: u: unbound variable\n", exitCode: 0 },
  ],
  ["for (( )) with commas", "for ((i=0, j=5; i<j; i++, j--)); do echo $i$j; done", "05\n14\n23\n"],
  [
    "for (( )) with parts left out",
    "i=0; for ((;;)); do ((++i>2)) && break; done; for ((;i;)) { echo $((i--)); }",
    "3\n2\n1\n",
  ],
  ["continue runs the step", "for ((i=0;i<4;i++)); do ((i%2)) || continue; echo $i; done", "1\n3\n"],
  [
    "an error ends for (( ))",
    "for ((i=2;4/i;i--)); do echo $i; done; echo $?",
    { stdout: "2\n1\n1\n", stderr: 'memsh: line 1: ((: 4/i: division by 0 (error token is "i")\n', exitCode: 0 },
  ],
  [
    "a bound may be a command's output",
    "echo 2 > n; for ((i=$(cat n); i<$(cat n)+2; i+=$(echo 1))); do echo $i; done",
    "2\n3\n",
  ],
]);
