#!/bin/bash
# Draws a bar for each day's sales.
set -euo pipefail
cd "$(dirname "$0")"

declare -A total
days=()
while IFS=, read -r day _ sold; do
  [[ -v total[$day] ]] || days+=("$day")
  total[$day]=$((${total[$day]:-0} + sold))
done < <(tail -n +2 sales.csv)

for day in "${days[@]}"; do
  printf -v bar '%*s' $((total[$day] / 8)) ''
  printf '%s \e[33m%s\e[m %d\n' "$day" "${bar// /▇}" "${total[$day]}"
done
