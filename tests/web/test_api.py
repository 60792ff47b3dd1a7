import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import numpy as np
import openai
import pytest
from factories import sentences_of
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from earmark import pipeline
from earmark.audio.decoding import open_recording
from earmark.formats import parse_transcript

WAV_HEADER = 44


@pytest.fixture(scope="module")
def client(server):
    http = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(
        base_url=str(server.base_url.join("/v1")), api_key="-", max_retries=0, http_client=http
    ) as client:
        yield client


def test_the_description_lists_the_endpoints_and_their_options(server):
    description = server.get("/openapi.json").json()
    wanted = {"/v1/punctuate", "/v1/subtitle", "/v1/summarize", "/v1/audio/transcriptions", "/v1/jobs"}
    assert wanted <= description["paths"].keys()
    assert "max_line_width" in description["components"]["schemas"]["SubtitleForm"]["properties"]


def test_text_is_punctuated(server):
    raw = "the bridge will close in march we hope that the ferry will run"
    text = server.post("/v1/punctuate", data={"text": raw, "format": "txt"}).text
    assert text.startswith("The") and text.strip().endswith(".")
    assert [word.strip(",.?") for word in text.lower().split()] == raw.split()


def test_a_file_in_an_old_encoding_is_read(server):
    srt = "1\r\n00:00:01,000 --> 00:00:03,000\r\nA ação começa já.\r\n".encode("cp1252")
    assert server.post("/v1/punctuate", files={"file": ("a.srt", srt)}).json()["text"] == "A ação começa já."


def test_subtitles_keep_to_the_limits_asked_for(server, meeting_json):
    options = {"max_line_width": "20", "max_line_count": "1", "language": ""}
    cues = server.post("/v1/subtitle", files={"file": meeting_json}, data=options).text.strip().split("\n\n")
    assert len(cues) > 6
    assert all(len(lines := cue.split("\n")) == 3 and len(lines[2]) <= 20 for cue in cues)


def test_a_summary_has_its_times(server, meeting_json):
    summary = server.post("/v1/summarize", files={"file": meeting_json}, data={"sentences": "2"}).json()
    assert [sentence["start"] for sentence in summary["sentences"]] == [4, 11]


@pytest.mark.parametrize(
    ("path", "sent", "said"),
    [
        ("punctuate", {"json": {"text": "hi"}}, "field of a form"),
        ("punctuate", {"data": {"text": "hi", "format": "pdf"}}, "format: "),
        ("punctuate", {"data": {"text": "hi"}, "files": {"file": b"hi"}}, "not both"),
        ("punctuate", {"files": {"file": ("notes.json", b'{"a": 1}')}}, "notes.json is JSON of an unknown layout"),
        ("subtitle", {"data": {"text": "Hi.", "max_line_width": "0"}}, "width"),
        ("summarize", {"data": {"text": "Hi.", "ratio": "7"}}, "ratio"),
        ("jobs", {"files": {"file": b"Hi."}, "data": {"method": "magic"}}, "magic"),
    ],
)
def test_a_bad_request_gets_one_line_without_the_servers_paths(server, path, sent, said):
    response = server.post(f"/v1/{path}", **sent)
    assert response.status_code == 400
    assert said in response.json()["error"]["message"]
    assert "earmark-" not in response.text


def test_twenty_clients_at_once_each_get_their_own_answer(server):
    texts = [f"The valve on line {number} was checked." for number in range(20)]
    with ThreadPoolExecutor(20) as pool:
        answers = pool.map(lambda text: server.post("/v1/punctuate", data={"text": text}).json()["text"], texts)
    assert list(answers) == texts


@pytest.mark.parametrize("format", ["json", "text", "srt", "vtt"])
def test_the_openai_client_gets_each_format(client, speech, format):
    answer = client.audio.transcriptions.create(
        file=speech, model="whisper-1", response_format=format, language="en", temperature=0
    )
    text = answer.text if format == "json" else answer
    assert text.startswith({"srt": "1\n00:00:00,", "vtt": "WEBVTT"}.get(format, "Good evening"))
    assert "welcome to the news" in parse_transcript(text.encode(), "the answer").text


def test_verbose_json_has_timed_words_and_fits_the_clients_types(client, speech):
    answer = client.audio.transcriptions.with_raw_response.create(
        file=speech, model="whisper-1", response_format="verbose_json", timestamp_granularities=["word", "segment"]
    )
    checked = openai.types.audio.TranscriptionVerbose.model_validate_json(answer.text)
    assert (checked.language, checked.duration) == ("english", pytest.approx(3.8))
    assert [word.word for word in checked.words[:2]] == ["Good", "evening"]
    assert all(0 <= word.start < word.end <= 3.8 for word in checked.words)
    assert "".join(segment.text for segment in checked.segments).strip() == checked.text


def test_the_openai_client_cannot_choose_a_model(client, speech):
    assert [model.id for model in client.models.list()] == ["whisper-1", "tiny"]
    with pytest.raises(openai.BadRequestError, match="cannot choose a model"):
        client.audio.transcriptions.create(file=speech, model=str(speech.parent))


@pytest.fixture
def asked(monkeypatch):
    """The settings of each request, which is answered with a German sentence instead of being recognised."""
    settings = []

    def punctuate(source, given, **_):
        settings.append(given)
        return sentences_of("Guten Abend.", "de", step=0.5).with_recording(open_recording(source))

    monkeypatch.setattr(pipeline, "punctuate", punctuate)
    return settings


def test_the_openai_clients_hints_reach_the_recogniser(client, speech, asked):
    create = client.audio.transcriptions.create
    create(file=speech, model="whisper-1", language="auto", prompt="so " * 9000 + "ação")
    answer = create(file=speech, model="gpt-transcribe", languages=["de"], keywords=["Marlow Bay", "Monro"])
    first, second = asked
    assert (first.language, first.recognition.prompt[-7:]) == (None, "so ação")
    assert (second.language, second.recognition.hotwords, answer.languages[0].code) == ("de", "Marlow Bay, Monro", "de")


def test_granularities_need_no_brackets_and_any_language_has_a_name(server, speech, asked):
    fields = {"response_format": "verbose_json", "timestamp_granularities": "word"}
    answer = server.post("/v1/audio/transcriptions", files={"file": speech.read_bytes()}, data=fields).json()
    assert (answer["language"], len(answer["words"])) == ("german", 2)


def test_diarized_json_letters_the_speakers(client, cut_speech):
    answer = client.audio.transcriptions.with_raw_response.create(
        file=cut_speech(3.5, 28), model="gpt-4o-transcribe-diarize", response_format="diarized_json", language="en"
    )
    segments = openai.types.audio.TranscriptionDiarized.model_validate_json(answer.text).segments
    assert (segments[0].speaker, segments[0].text[:12], segments[-1].speaker) == ("A", "Good evening", "B")


def test_the_openai_client_retrieves_the_model(client):
    assert client.models.retrieve("whisper-1").id == "whisper-1"
    with pytest.raises(openai.NotFoundError, match="no such model"):
        client.models.retrieve("large")


@pytest.mark.parametrize("format", ["json", "srt"])
def test_notices_reach_the_openai_client(client, record, format):
    silence = record(np.zeros(16000), name="silêncio, 1").path
    answer = client.audio.transcriptions.with_raw_response.create(
        file=silence, model="whisper-1", response_format=format, language="en"
    )
    assert unquote(answer.headers["earmark-notice"]) == "silêncio, 1.wav: no speech found"
    assert format == "srt" or answer.parse().notices == ["silêncio, 1.wav: no speech found"]


@pytest.mark.parametrize("path", ["audio/transcriptions", "punctuate", "jobs"])
def test_a_second_file_is_refused(server, path):
    response = server.post(f"/v1/{path}", files=[("file", ("a.txt", "One.")), ("file", ("b.txt", "Two."))])
    assert (response.status_code, "more than once" in response.text) == (400, True)


def test_a_plain_form_is_read_as_utf_8(server):
    def post(body):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return server.post("/v1/punctuate", content=body, headers=headers)

    assert post("format=txt&text=A ação come%C3%A7a já.".encode()).text.strip() == "A ação começa já."
    assert "not in UTF-8" in post("text=A ação.".encode("cp1252")).text


def test_slow_work_does_not_hold_the_text_lane(server, monkeypatch):
    monkeypatch.setattr("earmark.web.work.TURN_SECONDS", 0.05)
    release = threading.Event()
    slow = [server.services.queue.submit("text", lambda: release.wait(60)) for _ in range(3)]
    assert server.post("/v1/punctuate", data={"text": "Hello there."}).is_success
    assert not any(task.future.done() for task in slow)
    release.set()


def test_a_kept_stream_is_a_job_even_if_its_client_vanishes(start_server, speech):
    server = start_server()
    with connect(server.socket_address("?language=en&keep=true"), proxy=None) as socket:
        job = json.loads(socket.recv())["job"]
        socket.send(speech.read_bytes()[WAV_HEADER:])
    assert server.wait_for(job)["duration"] == pytest.approx(3.8, abs=0.1)
    assert "welcome to the news" in server.get(f"/v1/jobs/{job}/files/txt").text
    with connect(server.socket_address("?keep=true"), proxy=None) as silent:
        silent.send("end")
        list(silent)
    assert [listed["id"] for listed in server.get("/v1/jobs").json()] == [job]


def test_a_live_stream_that_outgrows_the_upload_limit_keeps_its_last_words(start_server, speech):
    server, sound = start_server(max_upload=0.1), speech.read_bytes()[WAV_HEADER:]
    with connect(server.socket_address("?language=en&keep=true&rate=16001"), proxy=None) as socket:
        job = json.loads(socket.recv())["job"]
        socket.send(sound)
        time.sleep(0.3)  # or the two are heard as one
        socket.send(bytes(3200))
        while (message := json.loads(socket.recv(60)))["type"] != "error":
            pass
    assert "start another" in message["message"]
    assert server.wait_for(job)["words"] >= 10


def test_live_sound_comes_back_as_cues_that_make_a_file(server, speech):
    sound = speech.read_bytes()[WAV_HEADER:]
    with connect(server.socket_address("?language=en"), proxy=None) as socket:
        for first in range(0, len(sound), 64_001):  # cut in the middle of a sample
            socket.send(sound[first : first + 64_001])
        socket.send("end")
        messages = [json.loads(message) for message in socket]
    assert [message["type"] for message in messages[:2]] == ["ready", "cue"]
    file = "".join(message["vtt"] for message in messages)
    assert "welcome to the news" in parse_transcript(file.encode(), "live.vtt").text


def test_a_live_stream_can_name_no_model(server):
    with connect(server.socket_address("?model=base"), proxy=None) as socket:
        assert json.loads(socket.recv())["message"] == "model: not an option that a request can set"
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.recv()


def test_live_streams_are_limited(start_server):
    server = start_server(max_live=1)
    with connect(server.socket_address(), proxy=None) as first:
        assert json.loads(first.recv())["type"] == "ready"
        with connect(server.socket_address(), proxy=None) as second:
            assert "--max-live" in json.loads(second.recv())["message"]
