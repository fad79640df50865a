apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: game
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: game}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    # A replica is one event loop, so one core at most. This aims at 0.6 of one.
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
  behavior:
    scaleUp:
      # Connections take up to their age to reach new pods: add few, then wait.
      policies: [{type: Pods, value: 2, periodSeconds: 120}]
    scaleDown:
      stabilizationWindowSeconds: 600
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: ai
spec:
  scaleTargetRef: {name: ai}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
    - type: redis
      metadata:
        address: redis.goldtower.svc:6379 # For a managed Redis: its address, and enableTLS.
        listName: goldtower:bots
        listLength: "4" # Waiting turns for each pod: two for each of its workers.
      authenticationRef: {name: redis}
    - type: redis
      metadata:
        address: redis.goldtower.svc:6379
        listName: goldtower:hard-bots
        listLength: "2" # With more, turns wait long enough for `hard` to be hurried.
      authenticationRef: {name: redis}
    - type: redis
      metadata:
        address: redis.goldtower.svc:6379
        listName: goldtower:hints
        listLength: "4"
      authenticationRef: {name: redis}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: redis
spec:
  secretTargetRef:
    - {parameter: password, name: goldtower, key: redis-password}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: keda
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: keda}
      ports: [{port: 6379}]
