"""The identity of a user of `django.contrib.auth`, kept in their session."""

import secrets
import time
from datetime import UTC, datetime

from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from stillyou import Identity

SESSION_ID_KEY = "_stillyou_session_id"
AUTHENTICATED_AT_KEY = "_stillyou_authenticated_at"


def record_authentication(request: HttpRequest) -> None:
    """Records that the user has just proved their presence: after `login()`, and after each step-up."""
    # A copy of the old cookie must not share in this authentication.
    request.session.cycle_key()
    request.session[SESSION_ID_KEY] = secrets.token_urlsafe()
    request.session[AUTHENTICATED_AT_KEY] = time.time()


def get_session_identity(request: HttpRequest) -> Identity | None:
    """The default of the setting `STILLYOU_IDENTIFY`."""
    if not request.user.is_authenticated:
        return None
    session = request.session
    if SESSION_ID_KEY not in session:
        # Derived from the key, so that concurrent requests agree. Stored, as a signed cookie's key changes.
        seed = session.session_key or secrets.token_urlsafe()
        session[SESSION_ID_KEY] = salted_hmac(SESSION_ID_KEY, seed, algorithm="sha256").hexdigest()
    timestamp = session.get(AUTHENTICATED_AT_KEY)
    return Identity(
        user_id=str(request.user.pk),
        session_id=session[SESSION_ID_KEY],
        authenticated_at=None if timestamp is None else datetime.fromtimestamp(timestamp, UTC),
    )
