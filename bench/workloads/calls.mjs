// Work in which the fixed cost of a shell, a run or a command decides.

function smallCalls(count, make) {
  return (i) => ({ files: { ...i.tree(20), "a.txt": i.source() }, scripts: i.times(count, (n) => make(n, i)) });
}

const FIXTURE = { fresh: true, files: { "names.txt": "bo\nal\n", "etc/app.conf": "workers=4\n" } };

function buildScript(edit) {
  return `mkdir build && sed ${edit} etc/app.conf > build/app.conf && cat names.txt build/app.conf | sort`;
}

export const calls = {
  "calls/new-shell": (i) => ({ fresh: true, scripts: i.times(200, (n) => `echo hello ${n}`) }),
  "calls/fixture": (i) => ({ ...FIXTURE, scripts: i.times(100, (n) => buildScript(`s/4/${n}/`)) }),
  // A script that is a function gets the number of the repetition, so that no cache can help.
  "calls/new-fixture": (i) => ({
    ...FIXTURE,
    scripts: i.times(100, (n) => (run) => buildScript(`'s/4/${n}/ # ${run}'`)),
  }),
  "calls/explore": smallCalls(200, (n, i) =>
    [
      `ls src/d${n % 20}`,
      `tail -n ${(n % 9) + 1} src/d2/e2/*`,
      `grep -rl ${i.word()} src | wc -l`,
      `find src/d${n % 20} -name '*.ts' | sort`,
    ].at(n % 4),
  ),
  "calls/write": smallCalls(200, (n) => `cat > n${n}.txt <<EOF\nnote ${n}\nEOF\nwc -c < n${n}.txt`),
  "calls/sed-in-place": smallCalls(200, (n, i) => `sed -i 's/${i.word()}/name${n}/g' a.txt; sed -n 3p a.txt`),
  "calls/grep": smallCalls(200, (_, i) => `grep -nE '${i.word()}|TODO' a.txt`),
  "calls/new-patterns": smallCalls(
    100,
    (n) => (run) => `grep -cE '^(const|let) [a-z]+ =|x${n}_${run}' a.txt; sed 's/y${n}_${run}//' a.txt | wc -l`,
  ),
  "calls/awk": smallCalls(200, (n) => `awk 'NR == ${(n % 40) + 1} { print $2, NF + ${n} }' a.txt`),
  "calls/pipelines": (i) => ({
    script: `for ((k=0; k<${i.size(500)}; k++)); do echo "a:b$k:c" | cut -d: -f2 | tr a-z A-Z; done | tail -n 1`,
  }),
  "calls/paths": (i) => ({
    script: `for ((k=0; k<${i.size(500)}; k++)); do basename "$(dirname /a/b$k/c)"; expr $k + 1; done | tail -n 2`,
  }),
  "calls/date": (i) => ({
    script: `for ((k=0; k<${i.size(500)}; k++)); do date -u -d @$((k * 90000)) '+%F %T'; done | tail -n 1`,
  }),

  "program/echo": () => ({ program: true, script: "echo hi" }),
  "program/files": () => ({ program: true, script: "mkdir d; echo b > d/f; echo a >> d/f; sort d/f | head -n 1" }),
  "program/work": (i) => ({ program: true, script: `seq ${i.size(100_000)} | grep 7 | sed s/7/x/ | sort | tail -n 1` }),
};
