"""How far a routing can be trusted."""
