apiVersion: apps/v1
kind: Deployment
metadata:
  name: notifier
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: notifier}
  template:
    metadata:
      labels: {app.kubernetes.io/name: notifier}
    spec:
      containers:
        - name: service
          args: [serve, notifier]
          env:
            - name: GOLDTOWER_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: goldtower, key: database-url}
            - name: GOLDTOWER_SECRET
              valueFrom:
                secretKeyRef: {name: goldtower, key: secret}
            - name: GOLDTOWER_PUSH_KEY
              valueFrom:
                secretKeyRef: {name: goldtower, key: push-key, optional: true}
            - name: GOLDTOWER_SMTP_URL
              valueFrom:
                secretKeyRef: {name: goldtower, key: smtp-url, optional: true}
          ports:
            - {name: metrics, containerPort: 9105}
          resources:
            requests: {cpu: 50m, memory: 192Mi}
            limits: {memory: 384Mi}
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
  name: notifier
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: notifier}
