"""The `handcue` command and its subcommands."""
