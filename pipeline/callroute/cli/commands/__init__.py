"""A module for each subcommand: it reads settings, connects the parts, prints and sets the exit code."""
