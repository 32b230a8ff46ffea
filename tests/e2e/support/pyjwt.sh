#!/usr/bin/env bash
# Usage: pyjwt.sh JWK TOKEN. Verifies the token with PyJWT and prints its claims.
# The first run installs PyJWT into a virtual environment that later runs reuse.
set -euo pipefail

venv=${STILLYOU_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/stillyou}/pyjwt
if ! "$venv/bin/python" -c 'import cryptography, jwt' 2>/dev/null; then
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check 'PyJWT[crypto]>=2.10,<3' >&2
fi

"$venv/bin/python" - "$@" <<'PYTHON'
import json, sys, jwt

key, token = sys.argv[1:]
print(json.dumps(jwt.decode(token, jwt.PyJWK.from_json(key), algorithms=["ES256"])))
PYTHON
