import math

import numpy as np
import pytest

from callroute.recognisers.live.sphinx_statistics import NATS, SCORE_SCALE, frame_statistics

LATTICE = """Frames 6
Nodes 4 (NODEID WORD STARTFRAME FIRST-ENDFRAME LAST-ENDFRAME)
0 </s> 5 5 5 ; 0
1 card 2 3 4 ; 0
2 cart 2 4 4 ; 0
3 <s> 0 0 1 ; 0
Edges (FROM-NODEID TO-NODEID ASCORE)
1 0 -30000
2 0 -90000
3 1 -20000
3 2 -20000
End
"""
SENONES = 3


def senone_log(records):
    log = b"s3\nn_sen %d\nendhdr\n" % SENONES + np.int32(0x11223344).tobytes()
    for costs in records:
        which = b"" if len(costs) == SENONES else bytes(len(costs))
        log += np.int16(len(costs)).tobytes() + which + np.array(costs, np.int16).tobytes()
    return log


def test_statistics_of_a_small_search():
    ahead = [999] * SENONES
    searched = [[0], [0, 10], [20, 20, 20], [], [30_000], [40]]
    records = [ahead] * 3 + [searched[0], ahead, searched[1], ahead, searched[2], ahead, *searched[3:]]
    frames = frame_statistics(LATTICE, senone_log(records), lookahead=2)

    unit = SCORE_SCALE * NATS
    mixed = math.log((1 + math.exp(-10 * unit)) / 2)
    expected = [0, mixed, -20 * unit, -20 * unit, -30_000 * unit, -40 * unit]
    assert frames.mean_active == pytest.approx(expected, abs=0.005)
    assert frames.word_ends == [1, 1, 0, 1, 2, 1]
    assert frames.best_path == [-1, -2, -3, -4, -5, -5]
