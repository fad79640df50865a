#!/bin/sh
# Prints new values for the Secret `goldtower`, as `kubectl create secret --from-env-file` reads
# them. For a managed store, set DATABASE_URL, or REDIS_URL and (for KEDA) REDIS_PASSWORD.
# For mail, set SMTP_URL.
set -eu
random() { od -An -N32 -tx1 /dev/urandom | tr -d ' \n'; }
redis=${REDIS_PASSWORD:-$(random)}
postgres=$(random)

cat <<END
secret=$(random)
push-key=$(random)
redis-password=$redis
redis-url=${REDIS_URL:-redis://:$redis@redis:6379}
postgres-password=$postgres
database-url=${DATABASE_URL:-postgresql://goldtower:$postgres@postgres:5432/goldtower}
END
[ -z "${SMTP_URL:-}" ] || printf 'smtp-url=%s\n' "$SMTP_URL"
