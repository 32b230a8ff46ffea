#!/usr/bin/env bash
# Compiles or runs scripts/.bindgen. All checkouts share one build of it.
#
#   bindgen.sh build
#   bindgen.sh run INPUT.wasm OUTPUT_DIRECTORY OUTPUT_NAME [--no-panic-messages]
set -euo pipefail

exec cargo "$1" --quiet --locked --manifest-path "$(dirname "$0")/.bindgen/Cargo.toml" \
  --target-dir "${STILLYOU_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/stillyou}/bindgen" "${@:2}"
