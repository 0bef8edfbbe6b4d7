import os
import subprocess
import sys

# Only a script on a pipe has, even for root, nowhere to keep its kernels.
SCRIPT = """
from callroute.scoring.kernel import kernel
print(kernel(lambda number: number + 1)(1))
"""


def test_a_kernel_with_nowhere_to_be_kept_still_runs():
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    done = subprocess.run([sys.executable], input=SCRIPT, env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("2\n", "")
