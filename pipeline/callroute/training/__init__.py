"""Fits a model from labelled utterances."""
