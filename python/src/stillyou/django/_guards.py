"""The guards, as view decorators and as a middleware."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, TypeVar, cast

from asgiref.sync import iscoroutinefunction, sync_to_async
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from stillyou._messages import PROOF_NAME, Guard
from stillyou.django._adapter import convert_request, convert_response, get_client, identify_user

View = TypeVar("View", bound=Callable[..., Any])


def require_owner(view: View) -> View:
    """Runs the view only after a fresh authentication, or with an unspent proof of `owner`."""
    return guard_view("require-owner", view)


def require_recent_owner(within: timedelta) -> Callable[[View], View]:
    """Returns `require_owner` for a view that accepts a recognition as old as `within`."""
    return lambda view: guard_view("require-owner", view, within)


def reject_intruder(view: View) -> View:
    """Runs the view unless the session is latched as `intruder`."""
    return guard_view("reject-intruder", view)


def stillyou_exempt(view: View) -> View:
    """Exempts a view from `RejectIntruderMiddleware`. Sign-in, step-up and sign-out need this."""
    return wrap_view(view, lambda _request: None)


class RejectIntruderMiddleware(MiddlewareMixin):
    """Applies `reject_intruder` to every view that has none of stillyou's decorators."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        return None if getattr(view, "stillyou_exempt", False) else run_guard("reject-intruder", request)


def run_guard(guard: Guard, request: HttpRequest, within: timedelta | None = None) -> HttpResponse | None:
    identity = identify_user(request)
    if identity is None and guard == "reject-intruder":
        # Anonymous traffic has no session to latch, and costs no call.
        return None
    # `reject-intruder` precedes every view, so it leaves the body unread.
    form_proof = request.POST.get(PROOF_NAME) if guard == "require-owner" else None
    response = get_client().run_guard(guard, identity, convert_request(request, form_proof), within)
    return None if response is None else convert_response(response)


def guard_view(guard: Guard, view: View, within: timedelta | None = None) -> View:
    return wrap_view(view, lambda request: run_guard(guard, request, within))


def wrap_view(view: View, check: Callable[[HttpRequest], HttpResponse | None]) -> View:
    """Returns a view that runs `check` first, and that the middleware skips."""

    def sync_view(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return check(request) or view(request, *args, **kwargs)

    async def async_view(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return await sync_to_async(check)(request) or await view(request, *args, **kwargs)

    wrapper: Any = wraps(view)(async_view if iscoroutinefunction(view) else sync_view)
    wrapper.stillyou_exempt = True
    return cast(View, wrapper)
