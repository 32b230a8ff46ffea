#!/usr/bin/env bash
# Builds the engine for the page into js/src/wasm: `stillyou` for the default method, and `stillyou-full` for the
# published methods and diagnostics. Give one of those names to build only that.
set -euo pipefail
cd "$(dirname "$0")/.."

output_directory=js/src/wasm
artifact_directory=${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/wasm
# Panic messages name source files, and should not name the builder's home directory.
remap="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src="
# Half of the default. Static data follows the stack, and an address under 1 MiB takes a byte less in the code.
stack_bytes=524288
background_pids=()

# Generates the bindings of the compiled module NAME, with any FLAGS for the generator, and optimizes it.
bind_module() {
  local name=$1 prefix=$output_directory/$1
  scripts/bindgen.sh run "$artifact_directory/$name.input.wasm" "$output_directory" "$@"
  # For gzip: functions with similar names have similar code, and 64-bit engines ignore alignment hints.
  node_modules/.bin/wasm-opt "${prefix}_bg.wasm" -Oz --zero-filled-memory --low-memory-unused --dealign \
    --reorder-functions-by-name --strip-debug --strip-target-features -o "$prefix.wasm"
  rm "${prefix}_bg.wasm" "${prefix}_bg.wasm.d.ts"
}

# Compiles the module NAME with FEATURES. It is bound with FLAGS in the background, while the next module compiles.
build_module() {
  local name=$1 features=$2
  echo "==> Compiling $name.wasm" >&2
  cargo rustc --locked --package stillyou --lib --crate-type cdylib --target wasm32-unknown-unknown \
    --profile wasm --features "$features" --config "target.wasm32-unknown-unknown.rustflags=['$remap']" \
    -- -Clink-arg=-zstack-size=$stack_bytes
  cp "$artifact_directory/stillyou.wasm" "$artifact_directory/$name.input.wasm"
  echo "==> Optimizing $name.wasm" >&2
  bind_module "$name" "${@:3}" &
  background_pids+=($!)
}

# After a failure too, no job may write output once this script has ended.
trap wait EXIT
[[ ${1:-} == stillyou-full ]] || build_module stillyou "" --no-panic-messages
[[ ${1:-} == stillyou ]] || build_module stillyou-full papers,diagnostics
for pid in "${background_pids[@]}"; do wait "$pid"; done
