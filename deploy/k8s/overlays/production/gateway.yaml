# Set the class and the host names. Their certificate is the TLS Secret `goldtower-tls`.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: goldtower
spec:
  gatewayClassName: example
  listeners:
    # One for both names: Envoy Gateway offers no HTTP/2 on listeners that share a certificate.
    - name: https
      port: 443
      protocol: HTTPS
      tls:
        mode: Terminate
        certificateRefs: [{name: goldtower-tls}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
spec:
  parentRefs: [{name: goldtower}]
  hostnames: [play.example.com]
  rules:
    - backendRefs: [{name: web, port: 8080}]
      filters: &hsts
        - type: ResponseHeaderModifier
          responseHeaderModifier:
            set: [{name: Strict-Transport-Security, value: max-age=31536000}]
    # WebSocket and Connect. A prefix is whole path segments, and a rule has at most eight matches.
    - backendRefs: [{name: game, port: 8080}]
      filters: *hsts
      matches:
        - path: {type: Exact, value: /v1/socket}
        - path: {type: PathPrefix, value: /goldtower.v1.AccountService}
        - path: {type: PathPrefix, value: /goldtower.v1.LobbyService}
        - path: {type: PathPrefix, value: /goldtower.v1.MannersService}
        - path: {type: PathPrefix, value: /goldtower.v1.MatchService}
        - path: {type: PathPrefix, value: /goldtower.v1.MatchmakingService}
    - backendRefs: [{name: game, port: 8080}]
      filters: *hsts
      matches:
        - path: {type: PathPrefix, value: /goldtower.v1.NoticeService}
        - path: {type: PathPrefix, value: /goldtower.v1.PlayerService}
        - path: {type: PathPrefix, value: /goldtower.v1.ReviewService}
        - path: {type: PathPrefix, value: /goldtower.v1.RoomService}
        - path: {type: PathPrefix, value: /goldtower.v1.TournamentService}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata:
  name: game
spec:
  parentRefs: [{name: goldtower}]
  hostnames: [goldtower.example.com]
  rules:
    - backendRefs: [{name: game, port: 50051}]
---
# Some controllers run the gateway's proxy in this namespace, where all else is closed.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {gateway.networking.k8s.io/gateway-name: goldtower}
  policyTypes: [Ingress, Egress]
  ingress: [{}]
  egress: [{}]
