"""The transports that carry calls to the handlers: gRPC, and WebSocket and Connect over HTTP."""
