# One of everything on one public address, with no operator. Set the image and the domain here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: goldtower
resources:
  - ../local
  - ../../../proxy
  - traefik.yaml
components:
  - ../../components/behind-a-proxy
images:
  - {name: goldtower, newName: registry.example.com/goldtower, newTag: 0.3.0}
configMapGenerator:
  - {name: proxy-settings, behavior: merge, literals: [GOLDTOWER_DOMAIN=play.example.com]}
  - {name: settings, behavior: merge, literals: ["GOLDTOWER_PUBLIC_URL=https://HOST"]}
replacements:
  # The page's host, for links in mail and as the contact that push services require.
  - source: {kind: ConfigMap, name: proxy-settings, fieldPath: data.GOLDTOWER_DOMAIN}
    targets:
      - select: {kind: ConfigMap, name: settings}
        fieldPaths: [data.GOLDTOWER_PUBLIC_URL]
        options: {delimiter: /, index: 2}
