"""Every test calls a real stillyou-server, which Node.js runs from this checkout."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest
from page import ORIGIN, SERVICE_TOKEN

SERVICE_MAIN = Path(__file__).parents[2] / "js/src/service/main.ts"


@pytest.fixture(scope="session")
def service_url(tmp_path_factory):
    environment = {
        "PATH": os.environ["PATH"],
        "PORT": "0",
        "STILLYOU_SECRET": "a secret for tests, of 32 or more characters",
        "STILLYOU_ORIGIN": ORIGIN,
        "STILLYOU_SERVICE_TOKEN": SERVICE_TOKEN,
        "STILLYOU_FRESH_FOR_MS": "60000",
        "STILLYOU_STEP_UP_URL": "/step-up/?next={returnTo}",
    }
    directory = tmp_path_factory.mktemp("service")
    command = ["node", SERVICE_MAIN]
    with subprocess.Popen(command, cwd=directory, env=environment, stdout=subprocess.PIPE) as service:
        try:
            yield f"http://127.0.0.1:{json.loads(service.stdout.readline())['port']}"
        finally:
            service.terminate()
            service.communicate()


@pytest.fixture
def unreachable_url():
    """The URL of a port that is bound and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"
