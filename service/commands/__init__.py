"""One module for each subcommand of hyans."""
