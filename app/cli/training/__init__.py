"""The subcommands that train and evaluate. Each imports `handcue.training` only when it runs."""
