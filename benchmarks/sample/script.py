"""What the sample's callers say. `requests/` has a file a route and a request a line, all model-written."""

import random
import zlib
from pathlib import Path
from typing import NamedTuple

OUT_OF_SCOPE = "out_of_scope"
HELD_OUT_SHARE = 0.23


class Request(NamedTuple):
    text: str
    route: str | None

    @property
    def seed(self) -> int:
        """Chooses the voice and the line, so that a request sounds the same wherever it stands."""
        return zlib.crc32(self.text.encode())


def split_requests() -> tuple[list[Request], list[Request]]:
    """Requests to train on and requests to call with, shuffled. Each route has the same share of both."""
    rng = random.Random(0)
    train, calls = [], []
    for path in sorted(Path(__file__).with_name("requests").glob("*.txt")):
        route = None if path.stem == OUT_OF_SCOPE else path.stem
        requests = [Request(text, route) for text in path.read_text("utf-8").splitlines()]
        rng.shuffle(requests)
        held_out = round(len(requests) * HELD_OUT_SHARE)
        calls += requests[:held_out]
        train += requests[held_out:]
    rng.shuffle(train)
    rng.shuffle(calls)
    return train, calls
