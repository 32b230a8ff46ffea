"""stillyou for Django: a middleware, view decorators, and the page's endpoint in `stillyou.django.urls`."""

from stillyou.django._guards import (
    RejectIntruderMiddleware,
    reject_intruder,
    require_owner,
    require_recent_owner,
    stillyou_exempt,
)
from stillyou.django._session import get_session_identity, record_authentication

__all__ = [
    "RejectIntruderMiddleware",
    "get_session_identity",
    "record_authentication",
    "reject_intruder",
    "require_owner",
    "require_recent_owner",
    "stillyou_exempt",
]
