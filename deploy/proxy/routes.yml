# The page, gRPC, gRPC-Web, Connect and WebSocket on one host. Traefik reads this file as a Go template.
# It trusts no caller's `x-forwarded-for`, and writes the address that it sees there instead.
# {{ $domain := env "GOLDTOWER_DOMAIN" | trim | lower }}
# {{ if not (regexMatch "^[a-z0-9.-]+$" $domain) }}
# {{ fail "set GOLDTOWER_DOMAIN to a host name alone, such as play.example.com" }}
# {{ end }}
tcp:
  routers:
    http: {entryPoints: [publichttp], rule: HostSNI(`*`), middlewares: [connections], service: http}
    https: {entryPoints: [publichttps], rule: HostSNI(`*`), middlewares: [connections], service: https}

  middlewares:
    connections:
      inFlightConn: {amount: 500} # For each address and port.

  services:
    http:
      loadBalancer: {serversTransport: relay, servers: [{address: "127.0.0.1:8001"}]}
    https:
      loadBalancer: {serversTransport: relay, servers: [{address: "127.0.0.1:8444"}]}

  serversTransports:
    relay:
      proxyProtocol: {version: 2} # It carries the caller's address.

http:
  routers:
    web:
      rule: Host(`{{ $domain }}`)
      service: web
      middlewares: [hsts]
      tls: {certResolver: acme}
    game:
      rule: Host(`{{ $domain }}`) && PathRegexp(`^/(goldtower|grpc)\.[\w.]+/\w+$`)
      service: game
      middlewares: [hsts, grpc-web, trailers]
      tls: {} # The same certificate.
    # Connect has gRPC's paths. A gRPC-Web preflight has no content type, but names its own header.
    game-http:
      rule: >-
        Host(`{{ $domain }}`) && (Path(`/v1/socket`) || PathRegexp(`^/goldtower\.[\w.]+/\w+$`))
        && !HeaderRegexp(`Content-Type`, `^application/grpc`)
        && !HeaderRegexp(`Access-Control-Request-Headers`, `(?i)x-grpc-web`)
      priority: 1000
      service: game-http
      middlewares: [hsts]
      tls: {}

  middlewares:
    hsts:
      headers: {stsSeconds: 31536000}
    grpc-web:
      grpcWeb:
        allowOrigins: ["*"] # A token is sent by hand and never as a cookie, so no site can borrow one.
    trailers:
      headers:
        customRequestHeaders: {Te: trailers} # The game's gRPC library refuses a call without it.

  services:
    web:
      loadBalancer:
        servers: [{url: "http://web:8080"}]
    game:
      loadBalancer:
        servers: [{url: "h2c://game:50051"}]
    game-http:
      loadBalancer:
        servers: [{url: "http://game:8080"}]
