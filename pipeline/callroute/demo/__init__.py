"""`callroute demo`: the whole pipeline on a sample of calls."""
