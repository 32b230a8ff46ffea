#!/usr/bin/env bash
# Ends `make test` by naming the tests that had no real traces to run on. Cargo hides what passing tests print.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -d ${STILLYOU_DATA:-} ]]; then
  echo "All tests passed, with the real traces in $STILLYOU_DATA."
else
  echo "All tests passed. STILLYOU_DATA names no directory of real traces, so the real-data tests in these files"
  echo "were skipped, or ran on generated typists:"
  grep -rl --include='*.rs' --include='*.ts' STILLYOU_DATA src cli tests | sort | sed 's/^/  /'
fi
