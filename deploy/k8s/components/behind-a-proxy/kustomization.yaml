# Limits count the address that one proxy puts last in `x-forwarded-for`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: game}
      spec:
        template:
          spec:
            containers:
              - name: service
                env: [{name: GOLDTOWER_TRUSTED_PROXIES, value: "1"}] # The proxy, or web.
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers:
              - name: service
                env: [{name: GOLDTOWER_WEB_TRUSTED_PROXIES, value: "1"}]
