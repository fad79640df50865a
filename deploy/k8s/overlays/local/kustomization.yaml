# One of everything, for kind or minikube. Reach it with `kubectl port-forward`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: goldtower
resources:
  - ../../base
components:
  - ../../components/redis
  - ../../components/postgres
patches:
  - target: {kind: Deployment, name: game|web} # So that it all fits on two cores.
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 150m}
  - target: {kind: StatefulSet, name: redis}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 100m}
