"""The mixins that make up `Client`, one module per gRPC service."""
