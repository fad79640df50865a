apiVersion: apps/v1
kind: Deployment
metadata:
  name: game
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: game}
  template:
    metadata:
      labels: {app.kubernetes.io/name: game}
    spec:
      initContainers:
        # It takes a lock in PostgreSQL: one pod migrates, and the others find nothing to do.
        - name: migrate
          image: goldtower
          imagePullPolicy: IfNotPresent
          args: [migrate]
          env:
            - name: GOLDTOWER_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: goldtower, key: database-url}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: service
          args: [serve, game]
          env:
            - {name: GOLDTOWER_HTTP_PORT, value: "8080"}
            - name: GOLDTOWER_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: goldtower, key: database-url}
            - name: GOLDTOWER_SECRET
              valueFrom:
                secretKeyRef: {name: goldtower, key: secret}
            - name: GOLDTOWER_OTHER_SECRET
              valueFrom:
                secretKeyRef: {name: goldtower, key: other-secret, optional: true}
            - name: GOLDTOWER_PUSH_KEY
              valueFrom:
                secretKeyRef: {name: goldtower, key: push-key, optional: true}
            - name: GOLDTOWER_SMTP_URL
              valueFrom:
                secretKeyRef: {name: goldtower, key: smtp-url, optional: true}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9101}
          resources:
            requests: {cpu: 750m, memory: 384Mi}
            limits: {memory: 768Mi}
          lifecycle:
            preStop:
              sleep: {seconds: 5} # Until the Service and the gateway send no new connections.
          # Health ignores Redis and SQL: a restart mends neither, and clients are told to retry.
          startupProbe:
            grpc: {port: 50051}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            grpc: {port: 50051}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            grpc: {port: 50051}
            timeoutSeconds: 5
            failureThreshold: 6
---
apiVersion: v1
kind: Service
metadata:
  name: game
spec:
  selector: {app.kubernetes.io/name: game}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
    - {name: http, port: 8080, targetPort: http, appProtocol: kubernetes.io/ws}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: game
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: game}
