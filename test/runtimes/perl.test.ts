import { perl } from "../../packages/runtimes/index.js";
import { hostPrints, likeTheRealThing } from "../commands/languages/real.js";
import { isInstalled } from "./support.js";

likeTheRealThing(
  {
    "edits in place, and keeps permissions": `
mkdir d; printf 'old a\\nold b\\n' | tee a d/b > c; chmod 755 a; chmod 600 d/b
perl -pi -e 's/\\bold\\b/new/g' a d/b; perl -i.bak -ne 'print unless /b$/' c; (cd d; perl -0777 -pi -e 's/a\\nnew/-/' b)
head a d/b c c.bak; stat -c '%a %n' a d/b c c.bak; ls . d`,
    "leaves a file whole if the edit dies": `
seq 3 > a; perl -pi -e 'die "no\\n" if $. == 2; s/^/x/' a || echo failed; cat a; ls; perl -pi -e 1 none; echo $?`,
    "takes the switches of one-liners": `
printf 'a 1\\nb 2\\n' | perl -lane '$s += $F[1]; END { print $s }'; printf 'a,b\\n' | perl -F, -E 'say $F[0]'
printf 'x\\nbegin\\ny\\nend\\nz\\n' | perl -0pe 's/begin\\n.*?end\\n/gone\\n/s'; printf 'a\\n\\nb\\n' | perl -00 -ne 'print "[$_]"'
echo café | perl -CSD -ne 'print uc'; echo 'é1' | perl -CS -pe 's/\\p{L}/<$&>/'; perl -s -e 'print "$x\\n"' -- -x=4
perl -Mutf8 -CO -le 'print "\\N{U+263A}", length "é"'; seq 5 | perl -ne 'print if 2..3'; perl -le 'print 2**53, " ", 9007199254740993, " ", 1/3'`,
    "ends with Perl's statuses": `
perl -e 'print "a\\n"; die "stop\\n"' 2>&1; echo $?; perl -e 'open F, "<none" or die "$!\\n"' 2>&1; echo $?
perl -e 'exit 44'; echo $?; perl -e 'END { print "end\\n"; $? = 5 } exit 1'; echo $?; perl -e 'print (' ; echo $?
perl none.pl; echo $?; perl -ce 'print 1' 2>&1; perl -e 'use None' ; echo $?; perl -v > /dev/null; echo $?; perl -Z; echo $?
perl -e 'sub DESTROY { print "gone\\n" } our $x = bless {}; open F, ">f"; print F "kept\\n"'; cat f`,
    "runs scripts with modules": `
mkdir lib; echo 'package Own; use strict; use List::Util "sum"; sub total { sum @_ } 1' > lib/Own.pm
cat > s.pl <<'END'
#!/usr/bin/perl -w
use strict; use FindBin; use lib "$FindBin::Bin/lib"; use Own; use JSON::PP; use Data::Dumper; use Getopt::Long;
use File::Find; use File::Path qw(make_path remove_tree); use File::Copy; use File::Temp "tempfile"; use Digest::SHA "sha1_hex";
GetOptions("n=i" => \\my $n); $Data::Dumper::Sortkeys = 1; make_path("x/y"); copy($0, "x/y/z");
print Own::total($n, 2), JSON::PP->new->canonical->encode({ a => [1, "é"] }), Dumper({ b => 1 }), sha1_hex("a"), <DATA>;
find(sub { print "$File::Find::name\\n" }, "x"); remove_tree("x"); print join(",", glob "*"), "\\n";
my ($file, $name) = tempfile(UNLINK => 1); print -f $name, -x $0, -x "lib/Own.pm" ? "x" : "-", -d "" ? "d" : "-", "\\n";
__DATA__
data
END
chmod +x s.pl; ./s.pl -n 3`,
    "catches any number of errors": `
perl -le 'for (1..100000) { eval { die "x\\n" }; $n++ if $@ } print $n; sub f { $_[0] ? 1 + f($_[0] - 1) : 0 } print f(50000); print sort { eval { die }; $a <=> $b } 3, 1, 2'`,
    "starts commands": `
mkdir d; perl -e 'print "a\\n"; system "echo b | cat"; chdir "d"; $ENV{X} = 1; print \`basename \\$PWD; echo \\$X\`; system "sh", "-c", "exit 3";
print $? >> 8, "\\n"; @l = qx(seq 3); print scalar(@l), system("none"), "\\n"; open F, ">f"; chmod 0700, "f"; printf "%o\\n", (stat "f")[2]; exec "echo", "z"; print "no"'`,
    "gives new files the modes that are asked for": `
perl -MFcntl -e 'printf "%o\\n", umask 077; open F, ">a"; system "touch b"; umask 0; mkdir "c", 0750; mkdir "d"; print mkdir("d", 0700) || "$!\\n";
use open ":utf8"; sysopen G, "e", O_CREAT | O_WRONLY, 0640; print G "\\xe9"; sysopen my $h, "f", O_CREAT | O_WRONLY, 0700; print $h 1; open H, ">g"'
stat -c '%a %s %n' a b e f g; stat -c %a c d`,
    "follows TZ": `
export TZ=EST5EDT,M3.2.0,M11.1.0; perl -MPOSIX -MTime::Local -le 'for $t (0, 1e9) { print join(",", localtime $t), strftime(" %T %z %Z %s %%z", localtime $t) }
print timelocal(0, 0, 12, 1, 6, 2020); $ENV{TZ} = "JST-9"; print scalar localtime 0'`,
    "has the modules that one-liners use": `
perl -MPOSIX -le 'print floor(-1.5), ceil(1.2), strftime(" %F %T", gmtime 86461), strftime(" %F", 0, 0, 0, 32, 12, 99)'
echo é > f; perl -MEncode -le 'open F, "<:encoding(UTF-8)", "f"; print length <F>, length encode("UTF-16LE", "ab")'
perl -MStorable=dclone -le '$a = { k => [1] }; $a->{self} = $a; $b = dclone $a; $b->{self}{k}[0]++; print $a->{k}[0], $b->{k}[0]'`,
  },
  isInstalled("perl") && hostPrints("perl -MJSON::PP -e 'print $^V'", /^v5/),
  { plugins: [perl()] },
);
