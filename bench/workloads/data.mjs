export const data = {
  "data/jq-small": (i) => ({
    files: { "p.json": '{"name":"app","needs":{"a":1,"b":2}}' },
    scripts: i.times(50, (n) => `jq -r '.name + "-${n}", (.needs | keys[])' p.json`),
  }),
  "data/jq-large": (i) => ({
    files: { f: i.json(10_000) },
    script: "jq -c 'group_by(.name) | map({name: .[0].name, sum: (map(.amount) | add)}) | max_by(.sum, .name)' f",
  }),
  "data/yq": (i) => ({ files: { "f.yaml": i.yaml(2000) }, script: "yq '.[].name' f.yaml | md5sum" }),
  "data/sqlite": (i) => ({
    script: `sqlite3 db 'create table t(a, b);
      with recursive c(x) as (select 1 union all select x + 1 from c where x < ${i.size(20_000)})
      insert into t select x, x % 7 from c'
      for k in 1 2 3; do sqlite3 db "select count(*), sum(a) from t where b = $k"; done`,
  }),
  "data/bc": (i) => ({
    script: `for ((k=1; k<=${i.size(300)}; k++)); do echo "scale=4; $k * 355 / 113" | bc; done | tail -n 1`,
  }),
};
