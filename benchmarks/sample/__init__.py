"""Makes the sample that `callroute demo` uses: `python -m benchmarks.sample.make`."""
