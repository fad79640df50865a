apiVersion: apps/v1
kind: Deployment
metadata:
  name: ai
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: ai}
  template:
    metadata:
      labels: {app.kubernetes.io/name: ai}
    spec:
      containers:
        - name: service
          args: [serve, ai]
          ports:
            - {name: metrics, containerPort: 9103}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 768Mi}
          startupProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ai
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: ai}
