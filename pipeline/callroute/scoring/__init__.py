"""From N-best lists to routes and confidences. Pure: no I/O, clock or global state."""
