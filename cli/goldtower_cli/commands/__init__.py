"""One module per subcommand. Slow imports are deferred to keep start-up fast."""
