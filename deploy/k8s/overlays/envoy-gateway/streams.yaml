# Envoy ends every call after 15 seconds, and a GRPCRoute has no field to say otherwise.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata:
  name: streams
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: goldtower}]
  timeout:
    http: {requestTimeout: 0s}
