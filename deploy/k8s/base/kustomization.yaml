# The five services. They read the Secret `goldtower`: see ../new-secret.sh.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - game.yaml
  - matchmaker.yaml
  - ai.yaml
  - web.yaml
  - notifier.yaml
  - network.yaml
patches:
  - path: every-service.yaml
    target: {kind: Deployment}
  - target: {kind: Deployment, name: web} # It is an ordinary client, with no secret.
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers:
              - name: service
                env: [{name: GOLDTOWER_REDIS_URL, $patch: delete}]
configMapGenerator:
  # Its name carries a hash, so a changed setting rolls the pods.
  - name: settings
    literals:
      - GOLDTOWER_HOST=0.0.0.0
      - GOLDTOWER_METRICS_HOST=0.0.0.0
      - GOLDTOWER_GAME_ADDRESS=game:50051
      - GOLDTOWER_CONNECTION_AGE_SECONDS=300
      - GOLDTOWER_WORKERS=2
