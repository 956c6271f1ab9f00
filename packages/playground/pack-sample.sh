# The build runs this in memsh, on a copy of sample/. It adds a log and a history, and prints the whole as a tar archive.
set -euo pipefail
chmod +x report.sh
mkdir logs
awk 'BEGIN {
  for (minute = 240; minute < 540; minute++) {
    heat = 220 + 14 * sin(minute / 9) + minute % 5
    printf "%02d:%02d %s oven at %d °C\n", minute / 60, minute % 60, (heat > 236 ? "WARN" : "INFO"), heat
  }
}' >logs/oven.log

git init -q -b main
commit() { git add "${@:2}" && git commit -qm "$1"; }
commit "Open the bakery" README.md menu.json shop.yaml
commit "Record the first week" sales.csv logs
commit "Chart the sales by day" report.sh
tar -cf - -C .. "${PWD##*/}"
