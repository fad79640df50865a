# Nothing passes but DNS, and what a policy below or in a component allows.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: closed
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
# The stores are allowed by port alone, so that a managed one works too.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: services
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: goldtower}
    matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [web]}]
  policyTypes: [Egress]
  egress:
    - ports: [{port: 6379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: game
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: game}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 50051}, {port: 8080}]
  egress:
    - ports: [{port: 5432}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ai
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: ai}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: game}
      ports: [{port: 50051}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: web}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8080}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: game}
      ports: [{port: 50051}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: notifier
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: notifier}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 5432}]
    # The operator names the mail server, which may be inside the cluster.
    - ports: [{port: 25}, {port: 465}, {port: 587}]
    # Players name the push endpoints, so those must be on the public internet.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
      ports: [{port: 443}]
---
# Traces go out only if OTEL_* variables in `settings` ask for it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: traces
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: goldtower}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 4317}, {port: 4318}]
