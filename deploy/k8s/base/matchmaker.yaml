apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaker
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: matchmaker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: matchmaker}
    spec:
      containers:
        - name: service
          args: [serve, matchmaker]
          ports:
            - {name: metrics, containerPort: 9102}
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 192Mi}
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
  name: matchmaker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: matchmaker}
