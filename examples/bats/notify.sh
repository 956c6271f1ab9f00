#!/usr/bin/env bash
# The script under test: reports each service that is not healthy to a chat channel.
set -euo pipefail

status=0
for service in "$@"; do
  if [[ $(systemctl is-active "$service") != active ]]; then
    curl --silent --data "text=$service is down" https://chat.example/hook
    status=1
  fi
done
exit "$status"
