"""The worker: Faust agents that join utterances with their frames, decide, and publish at least once."""
