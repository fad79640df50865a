# Needs the Gateway API, KEDA and a metrics server. Set the image here, and see gateway.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: goldtower
resources:
  - ../../base
  - autoscaling.yaml
  - gateway.yaml
components:
  - ../../components/redis
  - ../../components/postgres
  - ../../components/behind-a-proxy
  # - ../../components/prometheus-operator
images:
  - {name: goldtower, newName: registry.example.com/goldtower, newTag: 0.3.0}
replicas:
  - {name: matchmaker, count: 2} # The autoscalers own the counts of game and ai.
  - {name: web, count: 2}
configMapGenerator:
  - {name: settings, behavior: merge, literals: ["GOLDTOWER_PUBLIC_URL=https://HOST"]}
replacements:
  # The page's host, for links in mail and as the contact that push services require.
  - source: {kind: HTTPRoute, name: web, fieldPath: spec.hostnames.0}
    targets:
      - select: {kind: ConfigMap, name: settings}
        fieldPaths: [data.GOLDTOWER_PUBLIC_URL]
        options: {delimiter: /, index: 2}
