#!/bin/sh
# Numba reads a cache only where it can also write, and the image may be mounted read-only.
set -eu
export NUMBA_CACHE_DIR="${TMPDIR:-/tmp}/kernels"
mkdir -p "$NUMBA_CACHE_DIR"
cp -R "$(dirname "$0")/kernels/." "$NUMBA_CACHE_DIR"
exec callroute "$@"
