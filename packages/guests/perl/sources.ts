// Perl code that mends what the WASI build leaves out. Left alone, `system` and `chmod` would do nothing.
import { GATEWAY } from "../wasi/gateway.js";

/** Every program compiles this, so the rest is loaded when it is first used. */
const START = `
package memsh;
@INC = ((grep { $_ ne "${GATEWAY}" } @INC), "${GATEWAY}");
delete $INC{"memsh.pm"};
$^X = "/usr/bin/perl";
$^O = "linux";
sub library { local ($@, $!); require "${GATEWAY}/library.pl" }
*CORE::GLOBAL::system = sub { library(); &run_system };
*CORE::GLOBAL::exec = sub { library(); &run_exec };
*CORE::GLOBAL::readpipe = sub :prototype(_) { library(); &run_readpipe };
*CORE::GLOBAL::chmod = sub { library(); &run_chmod };
*CORE::GLOBAL::umask = sub :prototype(;$) { library(); ask("umask", defined $_[0] ? int $_[0] : ()) };
*CORE::GLOBAL::mkdir = sub :prototype(_;$) { goto &CORE::mkdir if @_ < 2; library(); ask("mkdir", absolute($_[0]), int $_[1]) >= 0 ? 1 : 0 };
*CORE::GLOBAL::sysopen = sub :prototype(*$$;$) { if (@_ > 3) { library(); announce(@_[2, 3]) } goto &CORE::sysopen };
1;
`;

const LIBRARY = String.raw`
package memsh;
use Cwd ();

sub ask {
  local ($/, $\, $,, $.);
  my @words = map { my $word = "$_"; utf8::encode($word) if utf8::is_utf8($word); $word =~ s/\0.*//sr } @_;
  open my $request, ">:raw", "${GATEWAY}/request" or die "memsh: $!";
  print $request join "\0", @words;
  close $request;
  my $reply = slurp("reply");
  $! = -$reply if $reply < 0;
  $reply;
}

sub slurp {
  local ($/, $.);
  open my $file, "<:raw", "${GATEWAY}/$_[0]" or die "memsh: $!";
  <$file> // "";
}

sub run {
  my ($output, @argv) = @_;
  @argv = $argv[0] =~ m{[^\w\s./,:+@%-]|^\s*(?:exec|exit|cd|\.)\s} ? ("/bin/sh", "-c", @argv) : split " ", $argv[0] if @argv == 1;
  # Setting $| flushes a handle.
  for my $handle (\*STDOUT, \*STDERR) { my $selected = select $handle; { local $| = 1 } select $selected }
  my @environment = map { "$_=$ENV{$_}" } keys %ENV;
  my $status = ask("run", "", $output, "stderr", Cwd::getcwd(), scalar @argv, @argv, @environment);
  $? = $status < 0 ? -1 : $status << 8;
}

sub run_system { run("stdout", @_) }

sub run_exec { run("stdout", @_) < 0 ? 0 : CORE::exit($? >> 8) }

sub run_readpipe {
  return if run("keep", $_[0]) < 0;
  my $text = slurp("stdout");
  return $text unless wantarray;
  local $.;
  open my $lines, "<", \$text;
  <$lines>;
}

sub absolute { $_[0] =~ m{^/|^\z} ? $_[0] : Cwd::getcwd() . "/$_[0]" }

sub announce {
  my ($flags, $mode) = @_;
  require Fcntl;
  ask("announce", int $mode) if $flags & Fcntl::O_CREAT();
}

sub run_chmod {
  my ($mode, @paths) = @_;
  scalar grep { ask("chmod", absolute($_), $mode) >= 0 } @paths;
}

1;
`;

/** Encode, and so every `:encoding` layer, needs this much of it. */
const STORABLE = `
package Storable;
use Exporter "import";
use builtin qw(blessed reftype refaddr);
our @EXPORT_OK = "dclone";

sub copy {
  my ($value, $copies) = @_;
  my $type = reftype($value) // return $value;
  return $value if $type eq "REGEXP";
  return $_ for $copies->{refaddr $value} // ();
  my $copy = $copies->{refaddr $value} = $type eq "HASH" ? {} : $type eq "ARRAY" ? [] : \\my $scalar;
  if ($type eq "HASH") { $copy->{$_} = copy($value->{$_}, $copies) for keys %$value }
  elsif ($type eq "ARRAY") { @$copy = map { copy($_, $copies) } @$value }
  elsif ($type eq "SCALAR" || $type eq "REF") { $$copy = copy($$value, $copies) }
  else { die "Can't store $type items" }
  blessed($value) ? bless $copy, blessed($value) : $copy;
}

sub dclone { copy($_[0], {}) }
1;
`;

/** The build has these functions under other names. */
const POSIX = `
package POSIX;
use Exporter "import";
our @EXPORT = qw(floor ceil strftime);
sub floor { builtin::floor($_[0]) }
sub ceil { builtin::ceil($_[0]) }

# One of the directives that depend on the zone.
sub local_field {
  my ($directive, $wall) = @_;
  my $moment = Time::Local::timelocal_posix((gmtime $wall)[0 .. 5]);
  $directive eq "%s" ? $moment : Time::Piece::localtime($moment)->strftime($directive);
}

sub strftime {
  my ($format, $second, $minute, $hour, $day, $month, $year) = @_;
  require Time::Local;
  require Time::Piece;
  my $start = Time::Local::timegm_posix(0, 0, 0, 1, $month % 12, $year + floor($month / 12));
  my $wall = $start + (($day - 1) * 24 + $hour) * 3600 + $minute * 60 + $second;
  $format =~ s{(%%)|(%[szZ])}{$1 // local_field("$2", $wall)}ge;
  Time::Piece::gmtime($wall)->strftime($format);
}
1;
`;

export const SOURCES = { "memsh.pm": START, "library.pl": LIBRARY, "Storable.pm": STORABLE, "POSIX.pm": POSIX };
