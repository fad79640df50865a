apiVersion: v1
kind: Namespace
metadata:
  name: goldtower
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted # Enforcing alone says nothing at `apply`.
