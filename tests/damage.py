"""Hypothesis strategies that spoil a good message, so that the damage reaches deep into its reader."""

import copy
import json

from hypothesis import strategies as st

ODD_VALUES = [
    *(None, True, 0, -1, 2**70, 1e308, -1e308, float("nan"), float("inf"), float("-inf")),
    *("", "zebra", "nan", "1e999", "\ud800", [], [[]], [None], ["zebra"], {}, {"zebra": "zebra"}),
]
ODD_BYTES = [b"", b"\xff", b"\0", b"\n", b" ", b'"', b"<", b"&", b"{", b"]", b"-", b"nan", b"1e999", b"\\"]


@st.composite
def damaged_bytes(draw, data):
    start = draw(st.integers(0, len(data)))
    end = draw(st.sampled_from([start, start + 1, start + 5, len(data)]))
    return data[:start] + draw(st.sampled_from(ODD_BYTES)) + data[end:]


@st.composite
def damaged_json(draw, value):
    value = copy.deepcopy(value)
    parent, key = draw(st.sampled_from(list(_places(value))))
    if draw(st.integers(0, 4)):
        parent[key] = draw(st.sampled_from(ODD_VALUES))
    else:
        del parent[key]
    return json.dumps(value).encode()


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
