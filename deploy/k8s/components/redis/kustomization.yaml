# One Redis on a volume. Leave it out to use a managed one.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - redis.yaml
