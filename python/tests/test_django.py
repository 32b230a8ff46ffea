import os
import time
import uuid

import django
import pytest
from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpResponse
from django.test import Client, RequestFactory, override_settings
from django.test.utils import setup_databases, setup_test_environment
from page import ORIGIN, SERVICE_TOKEN, Page

from stillyou import Identity, ServiceError
from stillyou.django import reject_intruder, require_owner

PASSWORD = "correct horse"
NAVIGATION = {"sec-fetch-mode": "navigate"}
SESSION_ENGINES = [f"django.contrib.sessions.backends.{name}" for name in ("db", "signed_cookies")]


@pytest.fixture(scope="module", autouse=True)
def example_app(service_url):
    os.environ.update(
        DJANGO_SETTINGS_MODULE="bank.settings",
        DJANGO_SECRET_KEY="a key for tests",
        STILLYOU_URL=service_url,
        STILLYOU_SERVICE_TOKEN=SERVICE_TOKEN,
    )
    django.setup()
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    setup_test_environment()
    setup_databases(verbosity=0, interactive=False)


def create_user():
    return get_user_model().objects.create_user(uuid.uuid4().hex, password=PASSWORD)


def sign_in():
    """Returns a test client and its page, whose key is bound."""
    client = Client()
    client.post("/sign-in/", {"username": create_user().username, "password": PASSWORD})
    page = Page(
        client, lambda path, body, headers: client.post(path, body, "application/json", headers=headers)
    )
    page.bind_key()
    return client, page


@pytest.fixture
def stale_session(monkeypatch):
    """A session that authenticated two minutes ago, so that a bare cookie no longer passes."""
    authenticated_at = time.time() - 120
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: authenticated_at)
        return sign_in()


def test_a_proof_passes_once_in_a_header_a_field_or_a_cookie(stale_session):
    client, page = stale_session
    assert client.post("/transfer/").status_code == 401
    assert client.post("/transfer/", headers={"stillyou-proof": page.sign_proof()}).status_code == 200
    assert client.post("/transfer/", {"stillyou-proof": page.sign_proof()}).status_code == 200
    client.cookies["stillyou-proof"] = page.sign_proof()
    assert client.post("/transfer/").status_code == 200

    replayed = client.post("/transfer/")
    assert replayed.json()["reason"] == "replayed"
    assert "insufficient_user_authentication" in replayed.headers["www-authenticate"]


@pytest.mark.parametrize("engine", SESSION_ENGINES)
def test_an_alarm_locks_the_app_until_a_step_up(engine):
    with override_settings(SESSION_ENGINE=engine):
        client, page = sign_in()
        page.raise_alarm()
        assert client.get("/").status_code == 401
        redirect = client.get("/?tab=1", headers=NAVIGATION)
        assert (redirect.status_code, redirect["location"]) == (303, "/step-up/?next=%2F%3Ftab%3D1")

        assert client.post(redirect["location"], {"password": "wrong"}).status_code == 200
        assert client.get("/").status_code == 401
        assert client.post(redirect["location"], {"password": PASSWORD})["location"] == "/?tab=1"
        assert client.get("/").status_code == 200


def test_a_view_may_accept_an_older_recognition(stale_session):
    client, page = stale_session
    assert client.post("/transfer/", headers={"stillyou-proof": page.sign_idle_proof()}).status_code == 401
    assert client.get("/statement/", headers={"stillyou-proof": page.sign_idle_proof()}).status_code == 200


def test_a_copied_cookie_does_not_share_a_step_up(stale_session):
    client, _ = stale_session
    other_client = Client()
    other_client.cookies["sessionid"] = client.cookies["sessionid"].value
    client.post("/step-up/", {"password": PASSWORD})
    assert client.post("/transfer/").status_code == 200
    assert other_client.post("/transfer/")["location"].startswith("/sign-in/")


@pytest.mark.parametrize("engine", SESSION_ENGINES)
def test_a_session_with_no_authentication_has_a_stable_id(engine):
    with override_settings(SESSION_ENGINE=engine):
        client = Client()
        client.force_login(create_user())
        first, second = (client.get("/stillyou/session").json() for _ in range(2))
        assert (first["session"], first["epoch"]) == (second["session"], None)
        assert client.post("/transfer/").status_code == 401


@pytest.mark.parametrize("text", ["é", "a\r\nb: c", " ", "x" * 100_000], ids=["é", "CRLF", "space", "long"])
def test_invalid_header_text_does_not_open_the_lock(text):
    client, page = sign_in()
    page.raise_alarm()
    assert (
        client.get("/", {"query": text}, headers={"stillyou-proof": text, "accept": text}).status_code == 401
    )


def test_the_endpoint_checks_the_origin_in_place_of_a_csrf_token():
    client = Client(enforce_csrf_checks=True)
    for origin, error in [(ORIGIN, "signed_out"), ("https://other.example", "cross_site")]:
        response = client.post(
            "/stillyou/check", {"message": ""}, "application/json", headers={"origin": origin}
        )
        assert response.json()["error"] == error


def test_in_an_outage_only_sensitive_views_fail(unreachable_url):
    client, _ = sign_in()
    with override_settings(STILLYOU_URL=unreachable_url):
        assert client.get("/").status_code == 200
        assert client.post("/transfer/", headers=NAVIGATION).status_code == 503
        assert client.get("/stillyou/session").status_code == 503


@pytest.mark.parametrize(
    ("token", "error"),
    [("a-wrong-token", ServiceError), (None, ImproperlyConfigured)],
    ids=["wrong", "unset"],
)
def test_a_wrong_token_raises(token, error):
    client, _ = sign_in()
    with (
        override_settings(STILLYOU_SERVICE_TOKEN=token),
        pytest.raises(error, match="STILLYOU_SERVICE_TOKEN"),
    ):
        client.get("/")


def identify_as_guest(request):
    return Identity(user_id="guest", session_id="guest", authenticated_at=None)


@pytest.mark.parametrize(("decorator", "expected_status"), [(require_owner, 401), (reject_intruder, 200)])
def test_an_async_view_with_a_custom_identity(decorator, expected_status):
    @decorator
    async def view(request):
        return HttpResponse()

    with override_settings(STILLYOU_IDENTIFY=f"{__name__}.identify_as_guest"):
        response = async_to_sync(view)(RequestFactory().get("/"))
    assert response.status_code == expected_status


def test_a_poll_with_a_replaced_session_cookie_does_not_delete_the_new_one():
    client, _ = sign_in()
    previous_key = client.cookies[settings.SESSION_COOKIE_NAME].value
    client.post("/step-up/", {"password": PASSWORD})
    client.cookies[settings.SESSION_COOKIE_NAME] = previous_key

    response = client.get("/stillyou/session")
    assert response.json()["error"] == "signed_out"
    assert settings.SESSION_COOKIE_NAME not in response.cookies
