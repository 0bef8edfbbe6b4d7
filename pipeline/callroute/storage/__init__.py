"""Model files, labelled files and recordings."""
