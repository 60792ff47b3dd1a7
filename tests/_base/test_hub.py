"""Downloads and `earmark models`, against a hub on the loopback."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

FILES = {"config.json": b"{}", "tokenizer.json": b"{}", "model.safetensors": bytes(3_000_000), "model.bin": b"unwanted"}
FETCH = """
from earmark._base import hub
hub._WAITS = (0, 0)
try:
    print(*sorted(path.name for path in hub.folder_of("me/mine").iterdir()))
except hub.ModelError as error:
    print(error)
"""


@pytest.fixture
def hub():
    """Its address, and the statuses that it gives before it serves the model."""
    refusals = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            listing = {"id": "me/mine", "sha": "a" * 40, "siblings": [{"rfilename": name} for name in FILES]}
            body = FILES.get(self.path.rpartition("/")[2], json.dumps(listing).encode())
            self.send_response(refusals.pop() if refusals and "me/mine" in self.path else 200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", refusals
        server.shutdown()


@pytest.fixture
def python(tmp_path):
    """Runs Python with empty caches. The hub's client reads its settings once, so each run is a process."""

    def run(address, *arguments, **variables):
        environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        environment |= {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
        environment |= {"EARMARK_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "0"} | variables
        return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=60)

    return run


def test_the_size_comes_first_and_a_busy_hub_is_asked_again(hub, python):
    address, refusals = hub
    refusals += [503, 429]
    done = python(address, "-c", FETCH)
    assert done.stdout.split() == ["config.json", "model.safetensors", "tokenizer.json"]
    assert "busy (HTTP 429)" in done.stderr
    assert "downloading me/mine (3 MB)" in done.stderr


@pytest.mark.parametrize(("status", "cause"), [(401, "HF_TOKEN"), (404, "check the name"), (503, "busy or out of")])
def test_a_refusal_names_its_cause(hub, python, status, cause):
    address, refusals = hub
    refusals += [status] * 9
    line = python(address, "-c", FETCH).stdout
    assert cause in line
    assert f"HTTP {status}" in line
    assert len(refusals) == (6 if status == 503 else 8)


def test_without_a_network_there_is_one_line(python):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        done = python(address, "-m", "earmark", "models", "pull", "medium")
        assert "HF_HUB_OFFLINE is set" in python(address, "-c", FETCH, HF_HUB_OFFLINE="1").stdout
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot be reached (Connection refused)" in done.stderr
    assert "earmark models pull openai/whisper-medium" in done.stderr


def test_pulling_auto_asks_for_a_language(hub, python):
    done = python(hub[0], "-m", "earmark", "models", "pull", "auto")
    assert done.returncode and "needs a language, such as en" in done.stderr


def test_models_are_listed_and_removed(hub, python, tmp_path):
    download = tmp_path / "hub" / "models--openai--whisper-small" / "blobs"
    copies = [tmp_path / "cache" / "whisper" / f"openai--whisper-{size}.onnx-3" for size in ("small", "small.en")]
    for folder, name in ((download, "weights"), *((copy, "checksums.json") for copy in copies)):
        folder.mkdir(parents=True)
        (folder / name).write_bytes(bytes(2_000_000))

    def models(*arguments):
        return python(hub[0], "-m", "earmark", "models", *arguments)

    assert models().stdout.split()[3:] == "small 2 MB 2 MB small.en - 2 MB".split()
    assert "frees 4 MB" in models("remove", "small").stderr
    assert [folder.exists() for folder in (download, *copies)] == [False, False, True]
    assert "small is not on this machine" in models("remove", "small").stderr
