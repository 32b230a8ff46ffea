# shellcheck shell=bash
# One installer for each package manager. Each fails with no output where its package manager is absent.

# find_program NAME...: prints the first of these commands that exists.
find_program() {
  local name
  for name in "$@"; do
    command -v "$name" && return
  done
  return 1
}

# Installs into $STILLYOU_TOOLS/conda, or into the directory there that $conda_environment names.
install_with_conda() {
  local conda action=create prefix=$STILLYOU_TOOLS/${conda_environment:-conda}
  conda=$(find_program micromamba mamba conda) || return
  [[ -d $prefix/conda-meta ]] && action=install
  "$conda" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# An unoptimized build takes a fraction of the time, and these tools do little work.
install_with_cargo() {
  find_program cargo >/dev/null &&
    CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --locked --debug --force --root "$STILLYOU_TOOLS/cargo" "$@"
}

# rustup never returns if its server is unreachable. Perl implements the timeout, as macOS has no `timeout`.
run_rustup() {
  find_program rustup >/dev/null && perl -e 'alarm shift; exec @ARGV' "${STILLYOU_RUSTUP_SECONDS:-120}" rustup "$@"
}

install_with_brew() {
  find_program brew >/dev/null && brew install "$@"
}

install_with_apt() {
  find_program apt-get >/dev/null || return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet=2 -o DPkg::Lock::Timeout=120)
  if ((EUID != 0)); then
    find_program sudo >/dev/null || return
    # With no terminal, sudo must not wait for a password.
    if [[ -t 0 ]]; then apt=(sudo "${apt[@]}"); else apt=(sudo --non-interactive "${apt[@]}"); fi
  fi
  [[ ${apt_updated:-} ]] || "${apt[@]}" update
  apt_updated=yes
  "${apt[@]}" install --yes --no-install-recommends "$@"
}
