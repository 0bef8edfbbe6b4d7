"""The turns of a call after the first, and the operator's policy. Pure: all state travels in the context."""
