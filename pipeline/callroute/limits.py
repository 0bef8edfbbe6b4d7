"""Sizes past which a message is refused. `docs/messages.md` lists them for users."""

MESSAGE_BYTES = 4_000_000
HYPOTHESES = 1_000
WORDS = 1_000
TEXT_CHARACTERS = 20_000
FRAMES = 60_000  # ten minutes at the usual 10 ms
NAME_CHARACTERS = 512  # ids, sources and routes
META_BYTES = 16_384
META_DEPTH = 16
