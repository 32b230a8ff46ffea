import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from fastapi.testclient import TestClient
from page import ORIGIN, SERVICE_TOKEN, Page

from payments import create_app
from stillyou import Identity


@contextmanager
def open_session(url):
    """Yields a test client and its page. The user authenticated two minutes ago."""
    authenticated_at = datetime.now(UTC) - timedelta(minutes=2)
    identity = Identity(user_id=uuid.uuid4(), session_id="desk", authenticated_at=authenticated_at)
    with TestClient(create_app(url, SERVICE_TOKEN, lambda: identity), follow_redirects=False) as client:
        yield client, Page(client, lambda path, body, headers: client.post(path, json=body, headers=headers))


def test_a_transfer_needs_a_proof(service_url):
    with open_session(service_url) as (client, page):
        page.bind_key()
        refused = client.post("/api/transfer")
        assert (refused.status_code, refused.json()["error"]) == (401, "insufficient_user_authentication")
        assert client.post("/api/transfer", headers={"stillyou-proof": page.sign_proof()}).json() == {
            "sent": True
        }


def test_a_route_may_accept_an_older_recognition(service_url):
    with open_session(service_url) as (client, page):
        page.bind_key()
        assert (
            client.post("/api/transfer", headers={"stillyou-proof": page.sign_idle_proof()}).status_code
            == 401
        )
        assert (
            client.post("/api/statement", headers={"stillyou-proof": page.sign_idle_proof()}).status_code
            == 200
        )


def test_an_alarm_locks_the_router(service_url):
    with open_session(service_url) as (client, page):
        page.bind_key()
        assert client.get("/api/balance").status_code == 200
        page.raise_alarm()
        assert client.get("/api/balance").json()["status"] == "intruder"
        redirect = client.get("/api/balance", headers={"sec-fetch-mode": "navigate"})
        assert (redirect.status_code, redirect.headers["location"]) == (
            303,
            "/step-up/?next=%2Fapi%2Fbalance",
        )


def test_the_endpoint_refuses_a_large_body(service_url):
    with open_session(service_url) as (client, _):
        assert (
            client.post("/stillyou/profile", content=b"x" * 2**21, headers={"origin": ORIGIN}).status_code
            == 413
        )


def test_in_an_outage_only_sensitive_routes_fail(unreachable_url):
    with open_session(unreachable_url) as (client, _):
        assert client.get("/api/balance").status_code == 200
        assert client.post("/api/transfer").status_code == 503
        assert client.get("/stillyou/session").status_code == 503
