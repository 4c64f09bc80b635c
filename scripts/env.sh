# shellcheck shell=bash
# What the scripts share. They source it from the top of the checkout.

: "${MINKE_TOOLS:=${XDG_CACHE_HOME:-$HOME/.cache}/minke-tools}"
export MINKE_TOOLS
# The benchmarks' nginx stays off PATH, where it would hide the one that the tests use.
export MINKE_PEERS=$MINKE_TOOLS-peers
export PATH=$MINKE_TOOLS/bin:$PATH

# Debian's Python modules belong to Debian's Python, whichever comes first on PATH.
export PYTHON=${PYTHON:-/usr/bin/python3}

# For a new build folder. One that exists keeps its generator.
export CMAKE_GENERATOR=Ninja

# build FOLDER [TARGET...]
build() {
  local folder=$1
  shift
  cmake -S . -B "$folder" --log-level=WARNING
  cmake --build "$folder" --parallel "$(nproc)" ${1:+--target} "$@"
}

# version_in CHECKOUT
version_in() { sed -n 's/^project(minke VERSION \([0-9.]*\).*/\1/p' "$1/CMakeLists.txt"; }
