"""Test infrastructure: game positions, deployments of real processes, and fault injection."""
