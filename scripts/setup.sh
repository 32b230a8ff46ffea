#!/usr/bin/env bash
# Installs missing tools, and lists those that it cannot install.
#
#   setup.sh build   a C linker, Node.js, and the wasm target of the installed Rust toolchain
#   setup.sh test    browsers and their drivers, wasm-pack, linters, Python, nginx, Caddy, PgBouncer
#   setup.sh bench   Chromium, GNU time
#
# The Makefile runs this, with the directories under $STILLYOU_TOOLS on PATH. Only system packages and rustup's
# components are installed anywhere else.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
: "${STILLYOU_TOOLS:?is not set: run this through make}"
source scripts/setup/installers.sh

readonly NODE_VERSION=26
readonly WASM_PACK_VERSION=0.14.0
readonly WASM_TARGET=wasm32-unknown-unknown

missing_tools=()

# require_tool DESCRIPTION CHECK INSTALLER...: runs each installer in turn, until the check passes.
require_tool() {
  local description=$1 check=$2 installer
  shift 2
  eval "$check" &>/dev/null && return
  (($#)) && echo "Installing $description" >&2
  for installer in "$@"; do
    eval "$installer" >&2
    hash -r
    eval "$check" &>/dev/null && return
  done
  missing_tools+=("$description")
  return 1
}

# has_version PROGRAM MINIMUM: succeeds if `PROGRAM --version` reports MINIMUM or later.
has_version() {
  [[ $("$1" --version) =~ [0-9]+(\.[0-9]+)+ ]] && printf '%s\n' "$2" "${BASH_REMATCH[0]}" | sort -C -V
}

set_up_build() {
  local rust_version
  rust_version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  require_tool "a C compiler and linker" "find_program cc" "install_with_apt build-essential"
  require_tool "Node.js $NODE_VERSION or later, with npm (https://nodejs.org)" \
    "find_program npm && has_version node $NODE_VERSION" \
    "conda_environment=node install_with_conda nodejs=$NODE_VERSION"
  require_tool "Rust $rust_version or later (https://rustup.rs, or \`rustup update\`)" \
    "has_version rustc $rust_version" || return
  require_tool "Rust's $WASM_TARGET target" "[[ -d \$(rustc --print target-libdir --target $WASM_TARGET) ]]" \
    "run_rustup target add $WASM_TARGET"
}

require_chromium() {
  require_tool "Chromium or Chrome (on PATH, or named by CHROME_BIN)" \
    "find_program chromium chromium-browser google-chrome google-chrome-stable \"\${CHROME_BIN:-}\"" \
    "install_with_apt chromium"
}

# require_package PROGRAM MANAGER...: for a program whose package has the same name in each of these managers.
require_package() {
  local program=$1 manager installers=()
  for manager in "${@:2}"; do installers+=("install_with_$manager $program"); done
  require_tool "$program" "find_program $program" "${installers[@]}"
}

set_up_bench() {
  require_chromium
  require_tool "GNU time" "find_program gtime || env time --version" \
    "install_with_apt time" "install_with_conda time" "install_with_brew gnu-time"
}

set_up_wasm_tests() {
  # The test runner and the crate share an unstable format, so their versions must be equal.
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  require_tool "wasm-bindgen-cli $version" "[[ \$(wasm-bindgen --version) == 'wasm-bindgen $version' ]]" \
    "install_with_cargo wasm-bindgen-cli@$version"
  # Prebuilt first: the lockfile of 0.15.2 pins a version of webpki-roots that not every registry serves.
  require_tool "wasm-pack $WASM_PACK_VERSION or later" "has_version wasm-pack $WASM_PACK_VERSION" \
    "install_with_conda wasm-pack" "install_with_cargo wasm-pack"
}

set_up_browsers() {
  require_chromium
  require_tool ChromeDriver "find_program chromedriver" \
    "install_with_apt chromium-driver" "install_with_brew chromedriver"
  require_tool Firefox "find_program firefox firefox-esr" \
    "install_with_apt firefox-esr" "install_with_conda firefox" "install_with_brew firefox"
  require_package geckodriver conda cargo
  [[ $(uname) == Linux ]] || return 0
  require_tool "WebKitWebDriver (WebKitGTK)" "find_program WebKitWebDriver" "install_with_apt webkit2gtk-driver"
  require_tool Xvfb "find_program xvfb-run && find_program xauth" "install_with_apt xvfb xauth"
}

set_up_test() {
  require_tool "rustfmt and Clippy" "cargo fmt --version && cargo clippy --version" \
    "run_rustup component add rustfmt clippy"
  require_tool "Python 3.11 or later, with venv" "has_version python3 3.11 && python3 -c 'import ensurepip, venv'" \
    "install_with_apt python3-venv" "install_with_conda python" "install_with_brew python"
  require_package shellcheck apt conda brew
  require_package nginx apt brew
  require_package caddy conda apt brew
  require_package pgbouncer apt brew
  set_up_wasm_tests
  set_up_browsers
}

case ${1:-} in
  build | test | bench) "set_up_$1" ;;
  *) echo "Usage: $0 build|test|bench" >&2 && exit 2 ;;
esac

if ((${#missing_tools[@]})); then
  echo "These tools could not be installed. Install them, and run make again:" >&2
  printf '  - %s\n' "${missing_tools[@]}" >&2
  exit 1
fi
