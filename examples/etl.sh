#!/usr/bin/env bash
# JSON through jq into SQLite, then a report, committed to git. Run it with: memsh examples/etl.sh
set -euo pipefail

git init -q -b main sales
cd sales

cat > orders.json <<'JSON'
[
  {"id": 1, "region": "north", "status": "paid", "items": [{"price": 1250, "count": 2}]},
  {"id": 2, "region": "south", "status": "paid", "items": [{"price": 400, "count": 1}, {"price": 999, "count": 3}]},
  {"id": 3, "region": "north", "status": "cancelled", "items": [{"price": 8000, "count": 1}]},
  {"id": 4, "region": "north", "status": "paid", "items": [{"price": 150, "count": 10}]}
]
JSON

jq -r '.[] | select(.status == "paid") | [.id, .region, (.items | map(.price * .count) | add)] | @csv' orders.json |
  sqlite3 sales.db 'CREATE TABLE orders (id INTEGER PRIMARY KEY, region TEXT, cents INTEGER)' \
    '.import --csv /dev/stdin orders'

sqlite3 -json sales.db 'SELECT region, count(*) AS orders, sum(cents) AS cents FROM orders GROUP BY region' |
  yq -P | tee report.yaml

git add .
git commit -q -m "Report paid orders by region"
git log --format=%s --name-only
