#!/usr/bin/env bash
# Runs a command beside a temporary PostgreSQL, which it installs if necessary.
#
#   postgres.sh COMMAND...
#
# The command finds the server's address in STILLYOU_POSTGRES. If that is set already, that server is used.
set -euo pipefail
[[ ${STILLYOU_POSTGRES:-} ]] && exec "$@"

: "${STILLYOU_TOOLS:=${XDG_CACHE_HOME:-$HOME/.cache}/stillyou}"
# shellcheck source=scripts/setup/installers.sh
source "$(dirname "$0")/setup/installers.sh"

# Debian keeps the server's programs off PATH.
find_pg_ctl() {
  find_program /usr/lib/postgresql/*/bin/pg_ctl pg_ctl "$STILLYOU_TOOLS/conda/bin/pg_ctl" \
    {/opt/homebrew,/usr/local}/opt/postgresql*/bin/pg_ctl
}

# Root takes the system's package first, because the unprivileged user below cannot read root's home.
if ((EUID == 0)); then managers=(apt conda); else managers=(conda brew apt); fi
for manager in "${managers[@]}"; do
  find_pg_ctl >/dev/null || "install_with_$manager" postgresql >&2 || true
done
pg_ctl=$(find_pg_ctl) || {
  echo "PostgreSQL could not be installed. Install it, or name a server in STILLYOU_POSTGRES." >&2
  exit 1
}

# The tests start PgBouncer themselves. setup.sh installs it.
STILLYOU_PGBOUNCER=$(find_program pgbouncer /usr/sbin/pgbouncer) && export STILLYOU_PGBOUNCER

# Under /tmp, as a socket's path is limited to about 100 bytes.
directory=$(mktemp -d /tmp/stillyou-postgres.XXXXXX)
pg_ctl_command=("$pg_ctl")
if ((EUID == 0)); then
  # PostgreSQL refuses to run as root.
  chown nobody "$directory"
  pg_ctl_command=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$pg_ctl")
fi
run_pg_ctl() { (cd "$directory" && "${pg_ctl_command[@]}" --silent --pgdata "$directory/data" "$@"); }
trap 'run_pg_ctl stop --mode immediate || true; rm -rf "$directory"' EXIT

run_pg_ctl initdb --options "--username stillyou --auth trust --encoding UTF8 --no-locale --no-sync"
# It listens only on a socket in that private directory, so no port can clash and no other user can connect.
run_pg_ctl start --log "$directory/log" --options "-c listen_addresses= -k $directory -p 5432" || {
  cat "$directory/log" >&2
  exit 1
}
STILLYOU_POSTGRES="postgresql://stillyou@localhost:5432/postgres?host=$directory" "$@"
