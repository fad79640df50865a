# These files as ConfigMaps, for ../k8s/overlays/club.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - {name: proxy-settings, envs: [traefik.env]}
  - {name: proxy-routes, files: [routes.yml]}
