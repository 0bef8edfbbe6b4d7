"""Reports on a model and its traffic."""
