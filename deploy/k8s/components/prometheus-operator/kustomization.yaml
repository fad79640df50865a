# Scraping and alerts, for a Prometheus Operator's Prometheus in the namespace `monitoring`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scraping.yaml
  - rules.yaml
