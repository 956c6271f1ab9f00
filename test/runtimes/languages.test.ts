// Python, Ruby, PHP and Perl: first what holds for all, then each one's own.
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { perl, php, python, ruby } from "../../packages/runtimes/index.js";
import { Shell } from "../../packages/shell/index.js";
import { isInstalled, scriptsWith } from "./support.js";

const LANGUAGES = [
  {
    runtime: "python",
    plugin: python(),
    flag: "-c",
    prologue: "import os, sys\n",
    describe: 'print(*sys.argv[1:], os.environ["WORD"], len(os.environ["WORD"]), os.getcwd()); sys.exit(3)',
    hello: 'print("hello")',
    double: "for line in sys.stdin: print(2 * int(line), flush=True)",
    copy: 'data = open(sys.argv[1], "rb").read(); open(sys.argv[2], "wb", 0).write(data)',
    cat: "sys.stdout.buffer.write(sys.stdin.buffer.read())",
    names: 'print(*os.environ, sep="\\n")',
    system: "os.system(sys.argv[1])",
    spin: "while True: pass",
    sleep: "import time; time.sleep(100)",
    grow: 'kept = []\nwhile True: kept.append("x" * 1000000)',
  },
  {
    runtime: "ruby",
    plugin: ruby(),
    flag: "-e",
    prologue: "",
    describe: 'puts [*ARGV, ENV["WORD"], ENV["WORD"].size, Dir.pwd].join(" "); exit 3',
    hello: 'puts "hello"',
    double: "$stdout.sync = true; $stdin.each_line { puts 2 * _1.to_i }",
    copy: "File.binwrite(ARGV[1], File.binread(ARGV[0]))",
    cat: "print $stdin.binmode.read",
    names: "puts ENV.keys",
    system: "system ARGV[0]",
    spin: "loop {}",
    sleep: "sleep 100",
    grow: 'kept = []; loop { kept << "x" * 1000000 }',
  },
  {
    runtime: "php",
    plugin: php(),
    flag: "-r",
    opening: "<?php ",
    prologue: "",
    describe:
      'echo "$argv[1] $argv[2] ", getenv("WORD"), " ", mb_strlen(getenv("WORD")), " ", getcwd(), "\\n"; exit(3);',
    hello: 'echo "hello\\n";',
    double: 'while (($line = fgets(STDIN)) !== false) echo 2 * $line, "\\n";',
    copy: "exit(@copy($argv[1], $argv[2]) ? 0 : 1);",
    cat: "echo stream_get_contents(STDIN);",
    names: 'echo implode("\\n", array_keys(getenv())), "\\n";',
    system: "system($argv[1]);",
    spin: "while (true);",
    sleep: "sleep(100);",
    grow: 'while (true) $kept[] = str_repeat("x", 1000000);',
  },
  {
    runtime: "perl",
    plugin: perl(),
    flag: "-e",
    prologue: "",
    describe:
      'use Cwd; utf8::decode(my $w = $ENV{WORD}); print "@ARGV $ENV{WORD} ", length $w, " ", getcwd, "\\n"; exit 3',
    hello: 'print "hello\\n"',
    double: '$| = 1; print 2 * $_, "\\n" while <STDIN>',
    copy: 'undef $/; open A, "<", $ARGV[0] and open B, ">", $ARGV[1] and print B <A> and close B or exit 1',
    cat: "print <STDIN>",
    names: 'print "$_\\n" for keys %ENV',
    system: "system $ARGV[0]",
    spin: "1 while 1",
    sleep: "sleep 100",
    grow: 'push @kept, "x" x 1000000 while 1',
  },
];

const installed = new Set(LANGUAGES.map(({ runtime }) => runtime).filter(isInstalled));

for (const language of LANGUAGES) {
  const { runtime, plugin, flag, opening = "", prologue } = language;
  const inline = (program) => `${runtime} ${flag} '${prologue}${language[program]}'`;
  const source = (program) => `${opening}${prologue}${language[program]}\n`;
  const described = { stdout: "a b c héllo 5 /tmp/é\n", stderr: "", exitCode: 3 };
  const setting = "mkdir /tmp/é; cd /tmp/é; export WORD=héllo;";
  const shebang = (line) => ({ files: { "/tool": { content: `#!${line}\n${source("describe")}`, mode: 0o755 } } });
  const refused = { stdout: "1\nabsent\n" };
  const copying = (from) => `${inline("copy")} ${from} copy; echo $?; test -s copy || echo absent`;

  describe.runIf(installed.has(runtime))(runtime, () => {
    scriptsWith(plugin, [
      ["code from an argument", `${setting} ${inline("describe")} 'a b' c`, described],
      ["from a file", `${setting} cp /s s; ${runtime} s 'a b' c`, described, { files: { "/s": source("describe") } }],
      ["with CRLF", `${runtime} s`, "hello\n", { files: { s: source("hello").replaceAll("\n", "\r\n") } }],
      ["from stdin", runtime, "hello\n", { stdin: source("hello") }],
      ["from a pipe by its name", `${runtime} <(cat s)`, "hello\n", { files: { s: source("hello") } }],
      ["by a shebang", `${setting} /tool 'a b' c`, described, shebang(`/usr/bin/${runtime}`)],
      ["by env in a shebang", `${setting} /tool 'a b' c`, described, shebang(`/usr/bin/env ${runtime}`)],
      ["streams between endless neighbours", `seq inf | ${inline("double")} | head -2`, "2\n4\n"],
      [
        "answers before its input ends",
        `mkfifo back; { echo 4; read answer < back; echo $answer > got; } | ${inline("double")} > back; cat got`,
        "8\n",
      ],
      ["passes any bytes", `head -c 300000 /dev/urandom > a; ${inline("cat")} < a | cmp - a`, ""],
      ["reads and writes the volume", `printf 'a\\xff' > a; ${inline("copy")} a b; xxd -p b`, "61ff\n"],
      ["obeys permissions", `echo x > a; chmod 0 a; ${copying("a")}`, refused],
      [
        "obeys a read-only policy",
        copying("a"),
        { stdout: "126\nabsent\n" },
        { files: { a: "x" }, policy: { readOnly: true } },
      ],
      ["sees no file of the host", copying(resolve("package.json")), refused],
      ["sees only the shell's environment", `diff <(${inline("names")} | sort) <(env | cut -d= -f1 | sort)`, ""],
      ["starts the shell's commands", `${inline("system")} 'hostname; pwd'`, "memsh\n/home/user\n"],
      [
        "which the policy governs",
        `touch a; ${inline("system")} 'rm a' 2> /dev/null; ls`,
        "a\n",
        { policy: { deny: ["rm"] } },
      ],
      [
        "stays within the volume's quota",
        `head -c 600000 /dev/zero > a; ${inline("copy")} a b`,
        { exitCode: expect.toSatisfy((status) => status !== 0) },
        { limits: { fileSystemBytes: 1_000_000 } },
      ],
      ["ends at the memory limit", inline("grow"), { limit: "memoryBytes" }, { limits: { memoryBytes: 2 ** 27 } }],
    ]);

    test.for(["spin", "sleep"])("the deadline ends a program that would %s, and the shell goes on", async (program) => {
      const sh = new Shell({ plugins: [plugin] });
      expect(await sh.run(inline(program), { timeoutMs: 2000 })).toMatchObject({ limit: "timeoutMs", exitCode: 124 });
      expect((await sh.run(inline("hello"))).stdout).toBe("hello\n");
    });
  });
}

describe.runIf(installed.has("python"))("python's own", () => {
  const report = `
import csv, json, sqlite3, statistics, sys, gzip
from dataclasses import dataclass, asdict
from decimal import Decimal
from shop.tax import gross

@dataclass
class Total:
    region: str
    gross: str
    median: float

db = sqlite3.connect("sales.db")
db.execute("create table sale (region, amount integer)")
db.executemany("insert into sale values (:region, :amount)", csv.DictReader(gzip.open(sys.argv[1], "rt")))
db.commit()
for region, amounts in db.execute("select region, json_group_array(amount) from sale group by 1"):
    amounts = json.loads(amounts)
    print(json.dumps(asdict(Total(region, str(gross(Decimal(sum(amounts)))), statistics.median(amounts)))))
`;
  const program = (code) => `python3 - <<'END'\n${code}\nEND`;
  scriptsWith(python(), [
    [
      "a program of several modules",
      `printf 'region,amount\\nn,10\\ns,5\\nn,21\\n' | gzip > s.gz
       python3 app/report.py s.gz | jq -c '[.[]]'; sqlite3 sales.db 'select count(*) from sale'`,
      '["n","37.2",15.5]\n["s","6.0",5]\n3\n',
      { files: { "app/report.py": report, "app/shop/tax.py": "def gross(net): return net * type(net)('1.2')" } },
    ],
    ["-m", "echo '[1]' | python3 -m json.tool --compact", "[1]\n"],
    [
      "unittest finds tests in the working directory",
      "python3 -m unittest",
      { exitCode: 1, stderr: expect.stringContaining("FAILED (failures=1)") },
      { files: { "test_a.py": "import unittest\nclass A(unittest.TestCase):\n def test(self): self.fail()" } },
    ],
    ["-I keeps the working directory", "python3 -I -c 'import os; print(os.getcwd())'", "/home/user\n"],
    [
      "PYTHONPATH",
      `PYTHONPATH=/lib python3 -c 'import a, os; print(os.environ["PYTHONPATH"])'`,
      "/lib\n",
      { files: { "/lib/a.py": "" } },
    ],
    [
      "permissions are read, set and copied",
      `mkdir d; touch d/a; ${program(`import os, shutil
os.chmod("d/a", os.stat("d/a").st_mode | 0o100)
shutil.copytree("d", "e")`)}\nstat -c %a d/a e/a`,
      "744\n744\n",
    ],
    [
      "subprocess",
      program(`import subprocess as s, sys
print(s.run("sort; echo e >&2; exit 2", shell=True, input="b\\na\\n", text=True, capture_output=True).__dict__)
print(s.check_output(["tac"], stdin=s.Popen(["seq", "2"], stdout=s.PIPE).stdout))
print(s.check_output([sys.executable, "-c", "import os; print(os.getcwd(), os.environ['A'])"], cwd="/tmp", env={"A": "1"}))
for args, timeout in (["nothing"], None), (["sleep", "50"], 0.1), (["false"], 50):
    try: s.run(args, timeout=timeout, check=True)
    except Exception as error: print(type(error).__name__)`),
      `{'args': 'sort; echo e >&2; exit 2', 'returncode': 2, 'stdout': 'a\\nb\\n', 'stderr': 'e\\n'}
b'2\\n1\\n'\nb'/tmp 1\\n'\nFileNotFoundError\nTimeoutExpired\nCalledProcessError\n`,
    ],
    ["asyncio", program("import asyncio\nprint(asyncio.run(asyncio.sleep(0.01, 7)))"), "7\n"],
    ["no sockets", program("import socket\ntry: socket.socket()\nexcept OSError: print('refused')"), "refused\n"],
    ["endless recursion", program("def f(): f()\ntry: f()\nexcept RecursionError: print('caught')"), "caught\n"],
  ]);
});

describe.runIf(installed.has("ruby"))("ruby's own", () => {
  const report = `
require "csv"; require "yaml"; require "erb"; require "digest"; require "logger"
require_relative "lib/sale"
sales = CSV.new($stdin, headers: true).map { Sale.new(_1["region"], _1["amount"].to_i) }
totals = sales.group_by(&:region).transform_values { _1.sum(&:amount) }
ranks = totals.sort_by { -_2 }.each
File.write("totals.yml", totals.to_yaml)
Logger.new("log", formatter: proc { |*, text| text }).info(Digest::MD5.hexdigest(""))
100_000.times { "garbage" * 20 }
at_exit { puts "done" }
case ranks.next
in [region, amount] then puts ERB.new(DATA.read).result
end
__END__
<%= region %> leads with <%= amount %>
`;
  scriptsWith(ruby(), [
    [
      "a program of several files",
      "printf 'region,amount\\nn,10\\ns,5\\nn,21\\n' | ruby report.rb; cat totals.yml; tail -1 log",
      'n leads with 31\ndone\n---\n"n": 31\ns: 5\nd41d8cd98f00b204e9800998ecf8427e',
      { files: { "report.rb": report, "lib/sale.rb": "Sale = Data.define(:region, :amount)" } },
    ],
    ["-n", "seq 3 | ruby -ne 'BEGIN { sum = 0 }; sum += $_.to_i; END { p sum }'", "6\n"],
    ["-p, -a and -i", "echo a b > f; ruby -i -lape '$_ = $F[1]' f; cat f", "b\n"],
    ["an exception", "ruby -e 'raise \"x\"'", { exitCode: 1, stderr: "-e:1:in '<main>': x (RuntimeError)\n" }],
    ["a syntax error", "ruby -e 'def f('", { exitCode: 1, stderr: expect.stringContaining("SyntaxError") }],
    [
      "the umask and the modes of new files",
      `ruby -e 'File.open("a", "w", 0o600) { puts "%o" % _1.stat.mode }; Dir.mkdir("b", 0o700); File.write("c", "", perm: 0o400)
       p File.writable?("c"), File.umask(0o27); File.write("d", ""); Dir.mkdir("e")'; stat -c %a a b c d e`,
      "100600\nfalse\n18\n600\n700\n400\n640\n750\n",
    ],
    [
      "TZ",
      `TZ=America/New_York ruby -e 'puts Time.at(0), Time.local(2020, 7, 1).then { [_1.to_i, _1.zone, _1.dst?].join(" ") }
       ENV["TZ"] = "Asia/Tokyo"; puts Time.at(0)'`,
      "1969-12-31 19:00:00 -0500\n1593576000 EDT true\n1970-01-01 09:00:00 +0900\n",
    ],
    [
      "Process.kill is refused",
      `ruby -e 'Process.kill("TERM", $$)'`,
      { exitCode: 1, stderr: expect.stringContaining("no signals") },
    ],
    ["-c runs nothing", "ruby -wce 'puts 1'", "Syntax OK\n"],
    [
      "system tells the truth",
      `ruby -ropen3 -e 'p system("exit 2"), $?.exitstatus, system("nothing", "a"), \`echo a\`, Open3.capture2("tac", stdin_data: "1\\n2\\n")[0]'`,
      'false\n2\nnil\n"a\\n"\n"2\\n1\\n"\n',
    ],
    ["permissions", `touch a; ruby -rfileutils -e 'FileUtils.chmod("u+x", "a")'; stat -c %a a`, "744\n"],
    [
      "flock excludes another process",
      `touch a; echo 'p File.open("a").flock(File::LOCK_EX | File::LOCK_NB)' > try.rb
       ruby -e 'File.open("a") { _1.flock(File::LOCK_EX); system "ruby try.rb" }; system "ruby try.rb"'`,
      "false\n0\n",
    ],
    [
      "minitest",
      "ruby -rminitest/autorun -e 'class A < Minitest::Test; def test_a() = assert(false); end'",
      { exitCode: 1, stdout: expect.stringContaining("1 runs, 1 assertions, 1 failures") },
    ],
    ["endless recursion", "ruby -e 'def f() = f; begin; f; rescue SystemStackError; puts 1; end'", "1\n"],
    ["through C too", "ruby -e 'def f() = {a: 1}.each { f }; begin; f; rescue SystemStackError; puts 1; end'", "1\n"],
    [
      "leaving a block early costs no memory and no stack",
      `ruby -e 'i = 0; while (i += 1) < 12_000; [1].each { break }; [1].map { raise "x" } rescue 0; end; puts i'`,
      "12000\n",
    ],
    ["an empty path is no directory", `ruby -e 'p Dir.exist?("")'`, "false\n"],
    [
      "garbage, exceptions and fibers deep in nested blocks",
      `ruby -e 'def f(n, &last) = n.zero? ? last.() : [n.to_s].sum { _1.to_i + f(n - 1, &last) + _1.size }
         p f(300) { GC.start; Integer("x") rescue Enumerator.new { |out| f(150) { out << 7; 0 } }.next }'`,
      "45949\n",
    ],
    [
      "no JavaScript",
      `ruby -e 'require "js.so"; JS.global'`,
      { exitCode: 134, stderr: expect.stringContaining("no access to JavaScript") },
    ],
  ]);
});

describe.runIf(installed.has("php"))("php's own", () => {
  const report = `<?php
require __DIR__ . "/lib/Sale.php";
function sales(string $directory): Generator {
    foreach (new RecursiveIteratorIterator(new RecursiveDirectoryIterator($directory, FilesystemIterator::SKIP_DOTS)) as $file) {
        foreach (file($file) as $line) if (preg_match('/^(\\w+),(\\d+)$/', $line, $m)) yield new Sale($m[1], $m[2]);
    }
}
$db = new PDO("sqlite:sales.db");
$db->exec("create table sale (region, amount integer)");
foreach (sales("data") as $sale) $db->prepare("insert into sale values (?, ?)")->execute((array_values((array) $sale)));
echo json_encode($db->query("select region, sum(amount) from sale group by 1")->fetchAll(PDO::FETCH_KEY_PAIR)), "\\n";
echo (new DateTime("2024-07-01 12:00 UTC"))->setTimezone(new DateTimeZone("Europe/Paris"))->format("H:i"), "\\n";
`;
  const sale = "<?php readonly class Sale { function __construct(public string $region, public int $amount) {} }";
  scriptsWith(php(), [
    [
      "the umask",
      `umask 027; php -r 'printf("%o\\n", umask(077)); touch("a"); mkdir("b"); umask(2); system("touch c");'; stat -c %a a b c`,
      "27\n600\n700\n664\n",
    ],
    [
      "a program of several files",
      "php report.php; sqlite3 sales.db 'select count(*) from sale'",
      '{"n":31,"s":5}\n14:00\n3\n',
      { files: { "report.php": report, "lib/Sale.php": sale, "data/a": "n,10\ns,5\n", "data/more/b": "n,21\n" } },
    ],
    [
      "endless recursion through C",
      `php -r 'function f() { array_map("f", [1]); } f();'`,
      { exitCode: 134, stderr: expect.stringContaining("stack overflow") },
    ],
    ["-R", "seq 2 | php -R 'echo $argn + 1;'", "23"],
    ["a fatal error", "php -r 'nothing();'", { exitCode: 255, stdout: expect.stringContaining("undefined function") }],
    [
      "names, links, modes and times",
      `php -r 'mkdir("d/e", 0700, true); touch("d/a", 86400); chmod("d/a", 0600); symlink("a", "d/l"); rename("d/e", "d/f");
         echo implode(" ", glob("d/*")), " ", realpath("d/l"), "\\n";'; stat -c '%a %Y' d/a`,
      "d/a d/f d/l /home/user/d/a\n600 86400\n",
    ],
    ["a long directory", `mkdir d; touch d/{1..500}; php -r 'echo count(array_unique(scandir("d")));'`, "502"],
    [
      "exec and popen",
      `php -r 'putenv("A=b"); echo exec("echo \\$A; exit 3", $lines, $status), $status;
         $p = popen("tr a-z A-Z; exit 4", "w"); fwrite($p, "x"); echo pclose($p);'`,
      "b3X4",
    ],
    [
      "proc_open",
      `php -r '$p = proc_open(["sort"], [["pipe", "r"], ["pipe", "w"]], $ends); fwrite($ends[0], "b\\na\\n"); fclose($ends[0]);
         echo stream_get_contents($ends[1]), proc_close($p);'`,
      "a\nb\n0",
    ],
    [
      "no sockets and no extensions",
      `php -d enable_dl=1 -r 'var_dump(@stream_socket_server("unix:///tmp/s"), @dl("intl"));'`,
      "bool(false)\nbool(false)\n",
    ],
    [
      "no fibers",
      "php -r '(new Fiber(fn () => 1))->start();'",
      { exitCode: 134, stderr: expect.stringContaining("no fibers") },
    ],
  ]);
});
