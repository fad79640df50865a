# The production overlay, for a cluster whose gateway is Envoy Gateway.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: goldtower
resources:
  - ../production
  - streams.yaml
