import json
import socket
import threading
import time

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from earmark import progress
from earmark.errors import OptionError
from earmark.web.settings import ServerSettings

TOKEN = "a-long-enough+token"


def reason(response, status):
    assert response.status_code == status, response.text
    return response.json()["error"]["message"]


def refusal_of_socket(server, **settings):
    with pytest.raises(InvalidStatus) as refused:
        connect(server.socket_address(), proxy=None, **settings)
    return refused.value.response.status_code


@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example:80", "192.0.2.1", "a@localhost", ""])
def test_a_foreign_host_is_refused(server, host):
    assert "Host" in reason(server.get("/v1/jobs", headers={"Host": host}), 403)


@pytest.mark.parametrize("host", ["localhost:8321", "LOCALHOST", "127.0.0.1:9", "[::1]:8321"])
def test_loopback_names_are_served(server, host):
    assert server.get("/v1/jobs", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize("origin", ["https://evil.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(server, origin):
    assert "Origin" in reason(server.post("/v1/punctuate", data={"text": "Hi."}, headers={"Origin": origin}), 403)
    assert refusal_of_socket(server, origin=origin) == 403


def test_a_websocket_with_a_foreign_host_is_refused(server):
    with (
        socket.create_connection(("127.0.0.1", server.base_url.port)) as ours,
        pytest.raises(InvalidStatus, match="403"),
    ):
        connect("ws://evil.example/v1/live", sock=ours)


def test_other_sites_can_neither_frame_nor_embed(server):
    headers = server.get("/").headers
    assert (headers["x-frame-options"], headers["cross-origin-resource-policy"]) == ("DENY", "same-origin")
    assert server.get("/docs").status_code == 404


@pytest.mark.parametrize("exposed", [{"host": "0.0.0.0"}, {"host": ""}, {"host": "::"}, {"allow_host": ["a.example"]}])
def test_any_other_address_needs_a_token(exposed):
    with pytest.raises(OptionError, match="--token"):
        ServerSettings(**exposed)
    with pytest.raises(OptionError, match="too short"):
        ServerSettings(**exposed, token="")
    assert ServerSettings(**exposed, token=TOKEN).token == TOKEN


def test_a_token_guards_every_route(start_server):
    server = start_server(token=TOKEN, allow_host=["news.example"])
    for path in ("/", "/live", "/openapi.json", "/v1/jobs", "/?token=wrong", "/?token=é", f"/v1/jobs?token={TOKEN}"):
        assert "token" in reason(server.get(path, headers={"Authorization": "Bearer wrong"}), 401)
    assert refusal_of_socket(server) == 401
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    assert server.get("/v1/jobs", headers=bearer | {"Host": "news.example"}).status_code == 200
    assert server.get("/v1/jobs", headers=bearer | {"Host": "evil.example"}).status_code == 403
    with connect(server.socket_address("?rate=1"), proxy=None, additional_headers=bearer) as admitted:
        assert "rate" in json.loads(admitted.recv())["message"]


def test_a_browser_trades_the_token_for_a_cookie(start_server):
    server = start_server(token=TOKEN)
    welcome = server.get(f"/?token={TOKEN}")
    assert (welcome.headers["location"], "HttpOnly" in welcome.headers["set-cookie"]) == ("/", True)
    assert server.get("/v1/jobs").status_code == 200


def test_a_large_upload_is_refused_whether_or_not_it_declares_its_length(start_server):
    server = start_server(max_upload=0.01)
    request = server.build_request("POST", "/v1/jobs", files={"file": ("a.txt", b"word " * 4000)})
    chunked = {"content": iter([request.read()]), "headers": {"Content-Type": request.headers["Content-Type"]}}
    for response in (server.send(request), server.post("/v1/jobs", **chunked)):
        assert "0.01 MB" in reason(response, 413)
    assert server.get("/v1/jobs").json() == []


def test_a_body_that_is_held_in_memory_has_a_lower_limit(server):
    assert "4 MB" in reason(server.post("/v1/jobs/0/words", json={"text": "a" * 4_000_000}), 413)


def test_a_full_queue_refuses_until_there_is_room(start_server):
    server, gate = start_server(max_queue=1), threading.Event()
    task = server.services.queue.submit("jobs", lambda: gate.wait(60))
    for path in ("/v1/punctuate", "/v1/jobs", "/v1/audio/transcriptions"):
        response = server.post(path, files={"file": ("a.txt", "Hello there.")})
        assert "--max-queue" in reason(response, 429)
        assert response.headers["retry-after"]
    gate.set()
    task.future.result()
    assert server.post("/v1/punctuate", data={"text": "Hello there."}).status_code == 200


def test_work_stops_when_its_client_leaves(server, monkeypatch):
    began, stopped = threading.Event(), threading.Event()

    def endless(*_, **__):
        began.set()
        try:
            for _ in range(12_000):
                progress.report("Thinking", 0, 1)
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr("earmark.pipeline.punctuate", endless)
    with socket.create_connection(("127.0.0.1", server.base_url.port)) as client:
        head = "POST /v1/punctuate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-www-form-urlencoded"
        client.sendall(f"{head}\r\nContent-Length: 7\r\n\r\ntext=hi".encode())
        assert began.wait(60)
    assert stopped.wait(30)


@pytest.mark.parametrize("path", ["/v1/punctuate", "/v1/subtitle", "/v1/summarize", "/v1/jobs"])
def test_a_request_can_name_no_path_or_model(server, path, tmp_path):
    for option in ("model", "punctuator", "audio", "rttm", "jingle", "collection", "speaker_model", "output"):
        response = server.post(path, files={"file": ("a.txt", "Hello there.")}, data={option: str(tmp_path)})
        assert reason(response, 400).startswith(option)
    assert reason(server.post(path, data={"file": str(tmp_path)}), 400).startswith("file")


def test_a_recording_named_inside_a_transcript_is_not_followed(server, meeting_json, speech):
    naming = json.dumps(json.loads(meeting_json) | {"audio": str(speech)})
    job = server.finish_job("a.json", naming)
    assert server.get(f"/v1/jobs/{job}/media").status_code == 404
    assert server.get(f"/v1/jobs/{job}/files/digest.mp3").status_code == 404
    assert "contours" not in server.get(f"/jobs/{job}/view").json()
    assert "audio" not in server.get(f"/v1/jobs/{job}/files/json").json()
    asking = server.post("/v1/punctuate", files={"file": ("a.json", naming)}, data={"speakers": "2"})
    assert "needs the recording" in reason(asking, 400)


@pytest.mark.parametrize("tail", ["", "\0" * 64], ids=["text", "binary"])
def test_a_playlist_opens_no_file_and_no_address(server, meeting_json, speech, tail):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for target in (f"http://127.0.0.1:{listener.getsockname()[1]}/a.wav", speech):
            playlists = {
                "a.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{target}\n#EXT-X-ENDLIST\n{tail}",
                "a.mp3": f"ffconcat version 1.0\nfile '{target}'\n{tail}",
            }
            for upload in playlists.items():
                assert "not audio" in reason(server.post("/v1/audio/transcriptions", files={"file": upload}), 400)
                status = server.wait_for(server.add_job("a.json", meeting_json, audio=upload))
                assert status["error"].startswith(f"{upload[0]} is not audio")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_damaged_model_is_named_in_the_log_and_not_to_the_client(start_server, tmp_path, caplog):
    (tmp_path / "secret").mkdir()
    (tmp_path / "secret" / "model.json").write_text('{"earmark": 1, "kind": "maxent"}')
    server = start_server(punctuator=str(tmp_path / "secret"))
    answer = server.post("/v1/punctuate", data={"text": "good evening to you all"})
    assert answer.status_code == 500 and "its log says" in answer.text and "secret" not in answer.text
    assert "secret" in caplog.text


def test_a_files_name_is_only_shown(start_server, tmp_path):
    server = start_server()
    job = server.finish_job('../../../escaped".html', "Hello there.")
    assert {path.name for path in tmp_path.iterdir()} == {"data"}
    assert not list(tmp_path.rglob("escaped*"))
    headers = server.get(f"/v1/jobs/{job}/files/html").headers
    assert headers["content-disposition"] == "attachment; filename*=utf-8''escaped%2522.html"


def test_a_recording_is_never_served_as_a_page(server, meeting_json, long_speech):
    job = server.finish_job("a.json", meeting_json, audio=("a.html", long_speech.read_bytes()))
    assert server.get(f"/v1/jobs/{job}/media").headers["content-type"] == "application/octet-stream"
