#!/bin/sh
# Writes Alertmanager's settings to the given file, from variables, which it cannot read itself.
set -eu
umask 077

fail() { echo "alertmanager: $1" >&2; exit 1; }
quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/''/g")"; }

unescaped() {
  rest=$1
  while [ -n "$rest" ]; do
    case $rest in
      %[0-9A-Fa-f][0-9A-Fa-f]*) after=${rest#???}; code=${rest%"$after"}
        printf %b "\\0$(printf %o "0x${code#?}")" ;;
      *) after=${rest#?}; printf %s "${rest%"$after"}" ;;
    esac
    rest=$after
  done
}

# It reads GOLDTOWER_SMTP_URL as the notifier does.
by_mail() {
  url=${GOLDTOWER_SMTP_URL:-}
  [ -n "$url" ] || fail "GOLDTOWER_ALERT_MAIL needs GOLDTOWER_SMTP_URL"
  place=${url#*://}; place=${place%%[/?]*}; server=${place##*@}
  case $url in [Ss][Mm][Tt][Pp][Ss]:*) port=465 starttls=false ;; *) port=587 starttls=true ;; esac
  case $server in *:*[0-9]) ;; *) server=$server:$port ;; esac
  [ $port != 465 ] || [ "${server##*:}" = 465 ] || fail "it can use smtps:// only on port 465"
  case $url in *\?tls=off) starttls=false ;; esac
  case ${server%:*} in localhost | 127.0.0.1 | "[::1]") starttls=false ;; esac
  cat << END
    email_configs:
      - to: $(quoted "$1")
        from: $(quoted "${GOLDTOWER_MAIL_FROM:-$1}")
        smarthost: $(quoted "$server")
        require_tls: $starttls
        send_resolved: true
END
  case $place in *:*@*) login=${place%@*}; cat << END ;; esac
        auth_username: $(quoted "$(unescaped "${login%%:*}")")
        auth_password: $(quoted "$(unescaped "${login#*:}")")
END
}

by_webhook() {
  case $1 in
    https://discord.com/*) echo "    discord_configs: [{webhook_url: $(quoted "$1")}]" ;;
    https://hooks.slack.com/*) echo "    slack_configs: [{api_url: $(quoted "$1"), send_resolved: true}]" ;;
    http://* | https://*) printf '%s\n' "    webhook_configs: [{url: $(quoted "$1")}]" ;;
    *) fail "GOLDTOWER_ALERT_WEBHOOK must start with https:// or http://" ;;
  esac
}

{
  cat << END
route: {receiver: operator, group_by: [alertname], group_wait: 0s}
receivers:
  - name: operator
END
  [ -z "${GOLDTOWER_ALERT_MAIL:-}" ] || by_mail "$GOLDTOWER_ALERT_MAIL"
  [ -z "${GOLDTOWER_ALERT_WEBHOOK:-}" ] || by_webhook "$GOLDTOWER_ALERT_WEBHOOK"
} > "$1"
