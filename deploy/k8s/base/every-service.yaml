# Merged into each of the five Deployments.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/part-of: goldtower}
    spec:
      automountServiceAccountToken: false
      # Or a Service named goldtower would set GOLDTOWER_PORT to tcp://...
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      # The hash narrows each constraint to one version of one service.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/part-of: goldtower}
          matchLabelKeys: [pod-template-hash]
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/part-of: goldtower}
          matchLabelKeys: [pod-template-hash]
      containers:
        - name: service
          image: goldtower
          imagePullPolicy: IfNotPresent
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: GOLDTOWER_REDIS_URL
              valueFrom:
                secretKeyRef: {name: goldtower, key: redis-url}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
