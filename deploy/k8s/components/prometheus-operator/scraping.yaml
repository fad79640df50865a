apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: goldtower
spec:
  selector:
    matchLabels: {app.kubernetes.io/part-of: goldtower}
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - {port: metrics, interval: 15s}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: scraping
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: goldtower}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: metrics}]
