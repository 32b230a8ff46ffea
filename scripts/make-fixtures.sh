#!/usr/bin/env bash
# Makes the command's fixtures from generated typists, in the directory given. Run it once for each new format
# version, as in `scripts/make-fixtures.sh cli/tests/fixtures/v2`, and leave the older directories as they are.
set -euo pipefail

output_directory=${1:?name a directory for the fixtures}
stillyou=$(dirname "$0")/../target/release/stillyou
dataset=$(mktemp -d)
trap 'rm -r "$dataset"' EXIT

for seed in {1..24}; do
  "$stillyou" simulate --seed "$seed" --out "$dataset/$seed/typing.csv"
done
for method in default fridman locklear; do
  "$stillyou" enroll "$dataset/1/typing.csv" --method "$method" --out "$output_directory/$method.profile"
done
"$stillyou" simulate --seed 1 --session 1 --presses 150 --out "$output_directory/owner.csv"
"$stillyou" simulate --seed 4 --session 1 --presses 150 --out "$output_directory/stranger.csv"
# Generated typists have no mouse, so the pointing side of this model is the built-in one's.
"$stillyou" train "$dataset" --effort 0.02 --out "$output_directory/population.bin"
