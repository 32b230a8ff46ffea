#!/usr/bin/env bash
# Fuzzes each reader for some seconds (default 60). Needs `make build`, and `cargo install cargo-fuzz`.
set -euo pipefail
cd "$(dirname "$0")/.."

corpus=cli/.fuzz/corpus
mkdir -p "$corpus"/{trace,profile,population,language}
for method in default fridman locklear; do
  target/release/stillyou simulate --presses 300 |
    target/release/stillyou enroll /dev/stdin --method "$method" --out "$corpus/profile/$method"
done
cp models/population.bin "$corpus/population"
cp models/language.bin "$corpus/language"
target/release/stillyou simulate --presses 40 --out "$corpus/trace/typing.csv"
target/release/stillyou simulate --presses 40 --out "$corpus/trace/typing.csv.gz"
printf '%s\n' 'time_ms;event;code;key;x;y' '0;mousemove;;;1;2' '16;mousemove;;;30;9' '32;mousemove;;;70;40' \
  '50,5;mousedown;Left;;70;40' '140;mouseup;Left;;;' '300;wheel;Down;;;' '400;blur' >"$corpus/trace/mouse.csv"

# The sanitizer is a nightly feature, which RUSTC_BOOTSTRAP lends to a stable compiler.
for target in trace profile population language; do
  RUSTC_BOOTSTRAP=1 cargo fuzz run --fuzz-dir cli/.fuzz --codegen-units 16 "$target" -- \
    -max_total_time="${1:-60}" -timeout=10 -malloc_limit_mb=32
done
