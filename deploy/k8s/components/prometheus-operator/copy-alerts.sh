#!/bin/sh
# Writes rules.yaml from the plain rule file, which Kustomize cannot include.
set -eu
cd "$(dirname "$0")"
{
  cat <<END
# Written by copy-alerts.sh from deploy/monitoring/alerts.yml.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: goldtower
spec:
END
  sed -n '/^groups:/,$p' ../../../monitoring/alerts.yml | sed 's/^./  &/'
} > rules.yaml
