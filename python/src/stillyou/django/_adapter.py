"""Reads the settings, and converts Django's requests and responses."""

from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path
from django.utils.module_loading import import_string

from stillyou import Client, Identity, Request, Response

# One connection pool for each pair of settings, which tests may override.
create_client = cache(Client)


def get_client() -> Client:
    return create_client(get_required_setting("STILLYOU_URL"), get_required_setting("STILLYOU_SERVICE_TOKEN"))


def get_required_setting(name: str) -> str:
    value = getattr(settings, name, None)
    if not value or not isinstance(value, str):
        raise ImproperlyConfigured(f"stillyou needs the setting {name}, as a non-empty string.")
    return value


def identify_user(request: HttpRequest) -> Identity | None:
    path = getattr(settings, "STILLYOU_IDENTIFY", "stillyou.django.get_session_identity")
    identity: Identity | None = import_string(path)(request)
    return identity


def convert_request(request: HttpRequest, form_proof: str | None = None) -> Request:
    return Request(
        method=request.method or "GET",
        path=escape_uri_path(request.path),
        query=request.META.get("QUERY_STRING", ""),
        headers=request.headers,
        cookies=request.COOKIES,
        form_proof=form_proof,
    )


def convert_response(response: Response) -> HttpResponse:
    return HttpResponse(response.body, status=response.status, headers=response.headers)
