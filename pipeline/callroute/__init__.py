"""Routes calls from a speech recogniser's N-best lists, with confidences that mean what they say."""
