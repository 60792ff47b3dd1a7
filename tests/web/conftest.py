import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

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


@pytest.fixture
def https_proxy(tmp_path):
    """Puts HTTPS before a port on loopback as a real proxy would, keeping `Host` and adding `X-Forwarded-Proto`."""
    if not shutil.which("openssl"):
        pytest.skip("no openssl on PATH")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost".split()
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                tls.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(("127.0.0.1", self.server.inner_port)) as inner,
            ):
                while True:
                    [source, *_] = select.select([outer, inner], [], [])[0]
                    if not (data := source.recv(1 << 16)):
                        return
                    if source is outer:
                        inner.sendall(data.replace(b" HTTP/1.1\r\n", b" HTTP/1.1\r\nX-Forwarded-Proto: https\r\n", 1))
                    else:
                        outer.sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()

        def before(port):
            proxy.inner_port = port
            return f"https://127.0.0.1:{proxy.server_address[1]}"

        yield before
        proxy.shutdown()
