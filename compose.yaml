# `docker compose up` runs the services, Redis, PostgreSQL, Prometheus, Alertmanager and Grafana.
# For a public site, see docs/operators/deployment.md.
name: goldtower
include:
  - deploy/compose/compose.yaml
