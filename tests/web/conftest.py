import socket
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from page.browsers import *  # noqa: F403

from earmark.web.app import create_app
from earmark.web.settings import ServerSettings


class Client(httpx.Client):
    """Of a real server on loopback."""

    def add_job(self, name, content, audio=None, **options):
        files = {"file": (name, content)} | ({"audio": audio} if audio else {})
        response = self.post("/v1/jobs", files=files, data=options)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def wait_for(self, job, *states):
        deadline = time.monotonic() + 300
        while (status := self.get(f"/v1/jobs/{job}").json())["state"] not in (states or ("done", "failed")):
            assert time.monotonic() < deadline, status
            time.sleep(0.05)
        return status

    def finish_job(self, *upload, **options):
        status = self.wait_for(self.add_job(*upload, **options))
        assert status["state"] == "done", status
        return status["id"]

    def socket_address(self, query=""):
        return f"ws://127.0.0.1:{self.base_url.port}/v1/live{query}"


@contextmanager
def running(folder, **settings):
    app = create_app(ServerSettings(data_dir=folder, **{"model": "tiny", "punctuator": "maxent"} | settings))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Client(
                base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=300, trust_env=False
            ) as client:
                client.services = app.state.services
                while not server.started and thread.is_alive():
                    time.sleep(0.01)
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("data")) as client:
        yield client


@pytest.fixture
def start_server(tmp_path):
    """Each call stops the last server, and starts one on the same data."""
    with ExitStack() as stack:

        def start(**settings):
            stack.close()
            return stack.enter_context(running(tmp_path / "data", **settings))

        yield start


@pytest.fixture(scope="session")
def client_type():
    return Client
