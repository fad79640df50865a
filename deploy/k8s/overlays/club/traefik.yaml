# One pod, since only one Traefik at a time can answer ACME's challenge.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: proxy
spec:
  serviceName: proxy
  selector:
    matchLabels: {app.kubernetes.io/name: proxy}
  template:
    metadata:
      labels: {app.kubernetes.io/name: proxy}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch # Traefik refuses keys that its group can read.
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: proxy
          image: traefik:v3.8
          envFrom:
            - configMapRef: {name: proxy-settings}
          ports:
            - {name: http, containerPort: 8000}
            - {name: https, containerPort: 8443}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          readinessProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: routes, mountPath: /etc/goldtower}
      volumes:
        - name: routes
          configMap: {name: proxy-routes}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: proxy
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local # Or players would have the nodes' addresses.
  publishNotReadyAddresses: true # It asks for its certificate as soon as it starts.
  selector: {app.kubernetes.io/name: proxy}
  ports:
    - {name: http, port: 80, targetPort: http}
    - {name: https, port: 443, targetPort: https}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: proxy
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: proxy}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8000}, {port: 8443}]
  egress:
    - to:
        - podSelector:
            matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [game, web]}]
      ports: [{port: 50051}, {port: 8080}]
    - ports: [{port: 443}] # The certificate authority.
