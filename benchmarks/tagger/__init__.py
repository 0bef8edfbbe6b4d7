"""Trains the tagger that the package ships, from the model-written and model-labelled turns in `turns/`.

python -m benchmarks.tagger [--hold-out]

A file has a turn a line, with punctuation at each clause's end. `{...}` marks a request, `{+ ...}` the start
of a further one, and `[...]` a denial. The rest is an aside. Training takes four minutes, and needs PyTorch.
"""
