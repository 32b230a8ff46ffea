import gzip
from contextlib import closing, contextmanager
from datetime import datetime
from threading import Thread
from wsgiref.simple_server import make_server

import pytest
from page import SERVICE_TOKEN

from stillyou import Client, Identity, Request, ServiceError

IDENTITY = Identity(user_id="Zoë", session_id="desk", authenticated_at=None)


@contextmanager
def start_load_balancer(status, headers=(), body=b""):
    """Yields the URL of a server that gives every request this response."""

    def send_response(_environment, start_response):
        start_response(f"{status} Status", list(headers))
        return [body]

    with make_server("127.0.0.1", 0, send_response) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_an_identity_needs_a_user_id_and_a_time_zone():
    with pytest.raises(TypeError, match="user_id"):
        Identity(user_id=None, session_id="desk", authenticated_at=None)
    with pytest.raises(ValueError, match="time zone"):
        Identity(user_id=1, session_id="desk", authenticated_at=datetime.fromisoformat("2026-01-05T09:00"))


@pytest.mark.parametrize("path", ["/stillyou/..", "/stillyou/../healthz", "/stillyou/..%2Fhealthz"])
def test_no_path_leads_out_of_the_endpoint(service_url, path):
    with closing(Client(service_url, SERVICE_TOKEN)) as client:
        assert client.forward_request(IDENTITY, Request(method="GET", path=path), b"").status in (400, 404)


def test_a_wrong_url_or_an_invalid_identity_raises(service_url):
    request = Request(method="GET", path="/")
    with (
        closing(Client(f"{service_url}/prefix", SERVICE_TOKEN)) as client,
        pytest.raises(ServiceError, match="404"),
    ):
        client.run_guard("reject-intruder", IDENTITY, request)
    with (
        closing(Client(service_url, SERVICE_TOKEN)) as client,
        pytest.raises(ServiceError, match="sessionId"),
    ):
        client.run_guard(
            "reject-intruder", Identity(user_id=1, session_id="", authenticated_at=None), request
        )


@pytest.mark.parametrize("status", [502, 503, 504])
def test_a_gateway_error_is_an_outage(status, caplog):
    request = Request(method="GET", path="/")
    with start_load_balancer(status) as url, closing(Client(url, SERVICE_TOKEN)) as client:
        assert client.run_guard("reject-intruder", IDENTITY, request) is None
        assert client.run_guard("require-owner", IDENTITY, request).status == 503
    assert f"answered {status}" in caplog.text


def test_a_compressed_response_is_forwarded_decoded():
    with (
        start_load_balancer(200, [("content-encoding", "gzip")], gzip.compress(b"{}")) as url,
        closing(Client(url, SERVICE_TOKEN)) as client,
    ):
        response = client.forward_request(IDENTITY, Request(method="GET", path="/stillyou/session"), b"")
    assert (response.body, response.headers.get("content-encoding")) == (b"{}", None)


def test_calls_do_not_go_through_the_proxy_of_the_environment(service_url, unreachable_url, monkeypatch):
    monkeypatch.setenv("http_proxy", unreachable_url)
    monkeypatch.setenv("no_proxy", "")
    with closing(Client(service_url, SERVICE_TOKEN)) as client:
        assert client.run_guard("require-owner", IDENTITY, Request(method="GET", path="/")).status == 401
