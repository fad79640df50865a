apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: web}
  template:
    metadata:
      labels: {app.kubernetes.io/name: web}
    spec:
      containers:
        - name: service
          args: [serve, web]
          env:
            - {name: GOLDTOWER_WEB_TABS, value: "500"} # What fits in its memory.
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9104}
          resources:
            requests: {cpu: 250m, memory: 192Mi}
            limits: {memory: 384Mi}
          lifecycle:
            preStop:
              sleep: {seconds: 5} # Until the Service and the gateway send no new connections.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app.kubernetes.io/name: web}
  ports:
    - {name: http, port: 8080, targetPort: http, appProtocol: kubernetes.io/ws}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: web}
