"""Trains the two small networks that the package ships, from the model-written and model-labelled `texts/`.

python -m benchmarks.pretraining.tagger
python -m benchmarks.pretraining.adapter [english] [multilingual]

A file holds one business's calls, in the language of its folder. It starts with the routes, each as
`@ name: example; example`, or with `@!` for the urgent one. Then comes a turn a line, as `labels | turn`.

The labels are the route that is wanted, `+route` for a further one, `-route` for a denied one, `person`, and
`none`. A turn has punctuation at each clause's end. `{...}` marks a request, `{+ ...}` the start of a further
one, `{! ...}` a report of danger, `[...]` a denial, and `<...>` asks for a person. The rest is an aside.
The turns in `assorted.txt` have no routes, and no marks for danger.

Nothing is trained on `held_out/`. Its businesses serve to choose the settings of the reading.
"""
