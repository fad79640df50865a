name: goldtower

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: [/tmp]
  restart: unless-stopped

# Each is passed on only if it is set.
x-tracing: &tracing
  OTEL_SDK_DISABLED:
  OTEL_TRACES_EXPORTER:
  OTEL_TRACES_SAMPLER:
  OTEL_TRACES_SAMPLER_ARG:
  OTEL_PROPAGATORS:
  OTEL_RESOURCE_ATTRIBUTES:
  OTEL_EXPORTER_OTLP_ENDPOINT:
  OTEL_EXPORTER_OTLP_PROTOCOL:
  OTEL_EXPORTER_OTLP_HEADERS:
  OTEL_EXPORTER_OTLP_INSECURE:
  OTEL_EXPORTER_OTLP_COMPRESSION:
  OTEL_EXPORTER_OTLP_TIMEOUT:
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL:
  OTEL_EXPORTER_OTLP_TRACES_HEADERS:
  OTEL_EXPORTER_OTLP_TRACES_INSECURE:
  OTEL_EXPORTER_OTLP_TRACES_COMPRESSION:
  OTEL_EXPORTER_OTLP_TRACES_TIMEOUT:

x-service: &service
  <<: *confined
  image: ${GOLDTOWER_IMAGE:-goldtower}
  pull_policy: never # `secrets` builds it.
  init: true
  environment: &settings
    <<: *tracing
    GOLDTOWER_SECRETS_DIR: /secrets
  volumes: ["redis-secrets:/secrets:ro"]
  depends_on:
    redis: {condition: service_healthy}

# The game and the notifier must agree on these. An empty one has its default.
x-notices: &notices
  <<: *settings
  GOLDTOWER_SMTP_URL: ${GOLDTOWER_SMTP_URL:-}
  GOLDTOWER_PUBLIC_URL: ${GOLDTOWER_PUBLIC_URL:-${GOLDTOWER_DOMAIN:+https://${GOLDTOWER_DOMAIN}}}
  GOLDTOWER_MAIL_FROM: ${GOLDTOWER_MAIL_FROM:-}
  GOLDTOWER_PUSH_HOSTS: ${GOLDTOWER_PUSH_HOSTS:-}
  GOLDTOWER_DAY_SECONDS: ${GOLDTOWER_DAY_SECONDS:-}

services:
  secrets:
    <<: *confined
    image: ${GOLDTOWER_IMAGE:-goldtower}
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    pull_policy: build
    user: root # A new volume is root's.
    network_mode: none
    entrypoint: [sh, /secrets.sh, /secrets]
    restart: "no"
    volumes:
      - ./secrets.sh:/secrets.sh:ro
      - game-secrets:/secrets/game
      - postgres-secrets:/secrets/postgres
      - redis-secrets:/secrets/redis

  migrate:
    <<: *service
    command: [migrate]
    restart: "no"
    volumes: ["game-secrets:/secrets:ro"]
    depends_on:
      postgres: {condition: service_healthy}

  game:
    <<: *service
    command: [serve, game]
    ports:
      - "127.0.0.1:${GOLDTOWER_PORT:-50051}:50051"
      - "127.0.0.1:${GOLDTOWER_HTTP_PORT:-8081}:8080"
    environment:
      <<: *notices
      GOLDTOWER_TRUSTED_PROXIES: ${GOLDTOWER_DOMAIN:+1} # The proxy, or web.
      GOLDTOWER_HTTP_PORT: 8080
      # The container listens on every address, but without a domain only loopback reaches it.
      GOLDTOWER_HTTP_ALLOWED_HOSTS: ${GOLDTOWER_HTTP_ALLOWED_HOSTS:-${GOLDTOWER_DOMAIN:-localhost}}
      GOLDTOWER_HTTP_ALLOWED_ORIGINS: ${GOLDTOWER_HTTP_ALLOWED_ORIGINS:-localhost${GOLDTOWER_DOMAIN:+,*}}
    volumes: ["game-secrets:/secrets:ro"]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 50051))"]
      interval: 5s
      start_period: 60s
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}

  matchmaker:
    <<: *service
    command: [serve, matchmaker]

  ai:
    <<: *service
    command: [serve, ai]
    environment:
      <<: *settings
      GOLDTOWER_GAME_ADDRESS: game:50051

  notifier:
    <<: *service
    command: [serve, notifier]
    environment: *notices
    volumes: ["game-secrets:/secrets:ro"]
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}

  web:
    <<: *service
    command: [serve, web]
    ports: ["127.0.0.1:${GOLDTOWER_WEB_PORT:-8080}:8080"]
    environment:
      <<: *tracing
      GOLDTOWER_GAME_ADDRESS: game:50051
      GOLDTOWER_WEB_TRUSTED_PROXIES: ${GOLDTOWER_DOMAIN:+1}
    volumes: [] # It is an ordinary client, with no secret.
    depends_on:
      game: {condition: service_healthy}

  # Only ./backup.sh runs it.
  backup:
    <<: *confined
    profiles: [backup]
    image: ${GOLDTOWER_IMAGE:-goldtower}-backup
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: backup}
    pull_policy: build
    init: true
    restart: "no"
    environment:
      GOLDTOWER_SECRETS_DIR: /secrets
      HOME: /tmp # It runs as the host's user, whom the image does not know.
    volumes: ["game-secrets:/secrets:ro"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  proxy:
    <<: *confined
    profiles: [public]
    image: traefik:v3.8
    # IPv4 alone: Docker would relay IPv6 callers, and all of them would have its address.
    ports: ["0.0.0.0:80:8000", "0.0.0.0:443:8443"]
    env_file: ../proxy/traefik.env
    environment:
      GOLDTOWER_DOMAIN: ${GOLDTOWER_DOMAIN:-}
    volumes:
      - ../proxy/routes.yml:/etc/goldtower/routes.yml:ro
      - certificates:/data

  redis:
    <<: *confined
    image: redis:8
    user: redis
    command: [redis-server, /secrets/redis.conf, --dir, /data, --save, "",
              --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: ["redis:/data", "redis-secrets:/secrets:ro"]
    healthcheck:
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/password) redis-cli -e ping"]
      interval: 2s
      start_period: 60s
    depends_on:
      secrets: {condition: service_completed_successfully}

  postgres:
    <<: *confined
    image: postgres:18
    user: postgres
    environment:
      POSTGRES_USER: goldtower
      POSTGRES_DB: goldtower
      POSTGRES_PASSWORD_FILE: /secrets/password
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    volumes: ["postgres:/var/lib/postgresql", "postgres-secrets:/secrets:ro"]
    healthcheck:
      # Over TCP: the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, goldtower]
      interval: 2s
      start_period: 60s
    depends_on:
      secrets: {condition: service_completed_successfully}

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.17.0
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  alertmanager:
    <<: *confined
    image: prom/alertmanager:v0.35.1
    ports: ["127.0.0.1:${ALERTMANAGER_PORT:-9093}:9093"]
    entrypoint: [sh, -c]
    command:
      - >-
        sh /alertmanager.sh /tmp/alertmanager.yml &&
        exec alertmanager --config.file=/tmp/alertmanager.yml --storage.path=/alertmanager
        --cluster.listen-address=
    environment:
      GOLDTOWER_ALERT_MAIL: ${GOLDTOWER_ALERT_MAIL:-}
      GOLDTOWER_ALERT_WEBHOOK: ${GOLDTOWER_ALERT_WEBHOOK:-}
      GOLDTOWER_SMTP_URL: ${GOLDTOWER_ALERT_MAIL:+${GOLDTOWER_SMTP_URL:-}}
      GOLDTOWER_MAIL_FROM: ${GOLDTOWER_MAIL_FROM:-}
    volumes:
      - ./alertmanager.sh:/alertmanager.sh:ro
      - alertmanager:/alertmanager

  grafana:
    <<: *confined
    image: grafana/grafana:13.4.1
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    environment:
      # Anyone who reaches the port may look, and there is no account to sign in to.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /dashboards/goldtower.json
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/goldtower.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/goldtower.yml:ro
      - ../monitoring/dashboard.json:/dashboards/goldtower.json:ro
      - grafana:/var/lib/grafana

volumes:
  alertmanager:
  certificates:
  game-secrets:
  postgres-secrets:
  redis-secrets:
  grafana:
  postgres:
  prometheus:
  redis:
