"""Redoes the experiments of Cox and Cawley, and of Cox and Rose. `docs/papers.md` discusses them."""
