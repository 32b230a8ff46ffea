#!/usr/bin/env bash
# Runs the wasm tests in Chromium, in Firefox and, where its driver is installed, in WebKit.
set -euo pipefail
cd "$(dirname "$0")/.."

# The default of 20 s is too short for a browser that starts on a busy machine.
export WASM_BINDGEN_TEST_TIMEOUT=120

wasm-pack test --mode no-install --headless --chrome --firefox --lib
if driver=$(command -v WebKitWebDriver); then
  xvfb-run -a wasm-pack test --mode no-install --headless --safari --safaridriver "$driver" --lib
else
  echo "Skipped the wasm tests in WebKit: WebKitWebDriver is not on PATH." >&2
fi
