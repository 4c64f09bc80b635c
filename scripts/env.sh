# shellcheck shell=bash
# What the scripts share. They source it from the top of the checkout.

: "${MINKE_TOOLS:=${XDG_CACHE_HOME:-$HOME/.cache}/minke-tools}"
export MINKE_TOOLS
export PATH=$MINKE_TOOLS/bin:$PATH

# Debian's Python modules belong to Debian's Python, whichever comes first on PATH.
export PYTHON=${PYTHON:-/usr/bin/python3}

# build FOLDER [TARGET...]: configures the folder if it is new, and builds.
build() {
  local folder=$1
  shift
  [[ -f $folder/CMakeCache.txt ]] || cmake -S . -B "$folder" -G Ninja --log-level=WARNING
  cmake --build "$folder" --parallel "$(nproc)" ${1:+--target} "$@"
}
