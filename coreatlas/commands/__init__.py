"""One module per subcommand, with `add_arguments` and `run`. Each is imported only when it is run."""
