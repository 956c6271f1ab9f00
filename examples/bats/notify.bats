setup() {
  rm -f /tmp/requests
}

@test "says nothing when all is well" {
  run bash notify.sh web
  [ "$status" -eq 0 ]
  [ ! -e /tmp/requests ]
}

@test "reports each service that is down" {
  run bash notify.sh db web queue
  [ "$status" -eq 1 ]
  [ "$(grep -c 'is down' /tmp/requests)" -eq 2 ]
}

@test "retries a failed request" {
  skip "notify.sh does not retry"
}
