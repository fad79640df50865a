"""The `goldtower` command. Its subcommands and flags are public; these modules are not."""
