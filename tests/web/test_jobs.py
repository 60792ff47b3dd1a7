import io
import json
import logging
import os
import re
import shutil
import socket
import subprocess
import threading
import time
import zipfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import av
import numpy as np
import pytest
from audio.media_aids import write_media
from factories import COMMAND, EXAMPLES, ROOT, earmark_command, sentences_of

from earmark import progress
from earmark._base.meanwhile import meanwhile
from earmark.audio.decoding import open_recording
from earmark.errors import OptionError
from earmark.formats import parse_transcript, render_transcript
from earmark.recognition import load_recognizer
from earmark.recognition.journal import Journal
from earmark.web import corrections
from earmark.web.downloads import DOWNLOADS
from earmark.web.notices import gathering_notices
from earmark.web.store import Store

STORED = ROOT / "tests" / "stored"
INVENTED = {
    "segments": [
        {"start": 0, "end": 3, "text": " The kettle is on.", "no_speech_prob": 0.02},
        {"start": 30, "end": 33, "text": " Thanks for watching!", "no_speech_prob": 0.93},
    ]
}
FOOTBRIDGE = {"first": 6, "stop": 14, "text": "The footbridge will close in April for repairs."}


def change(server, job, action, revision, **fields):
    return server.post(f"/v1/jobs/{job}/{action}", json={"revision": revision, **fields})


def text_of(server, job):
    return server.get(f"/v1/jobs/{job}/files/txt").text


def document_text(docx):
    return zipfile.ZipFile(io.BytesIO(docx)).read("word/document.xml").decode()


def summary_on_page(page):
    view = json.loads(re.search('id="data">(.*?)</script>', page)[1])
    words = list(view["said"])
    for first, stop, text in view["wordings"]["clean"]:
        words[first:stop] = [text] + [""] * (stop - first - 1)
    return ["".join(words[first:stop]).strip() for first, stop in sorted(view["picks"][: view["picked"]])]


def files_with(word, folder):
    return [path for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


def test_every_download_has_the_corrections(server, meeting_json, long_speech):
    job = server.finish_job(
        "meeting.json", meeting_json, audio=("meeting.wav", long_speech.read_bytes()), sentences="2"
    )
    assert change(server, job, "words", 0, **FOOTBRIDGE).json()["revision"] == 1
    assert change(server, job, "speakers", 1, names={"A": "Ana"}).json()["corrected"]
    files = {ending: server.get(f"/v1/jobs/{job}/files/{ending}").raise_for_status() for ending in DOWNLOADS}
    assert len(files.pop("digest.mp3").content) > 10_000
    assert "April" in document_text(files.pop("docx").content)
    for ending in ("stl", "scc"):
        assert "April" in parse_transcript(files.pop(ending).content, f"meeting.{ending}").text
    for ending, file in files.items():
        assert "March" not in file.text and str(server.services.settings.data_dir) not in file.text
        assert "April" in file.text or ending.startswith(("chapters", "rttm"))
    assert all("Ana" in files[ending].text for ending in ("txt", "json", "csv", "rttm", "vtt", "summary.md", "html"))


def test_every_download_has_the_editors_summary(server):
    audio = ("bulletin.opus", (EXAMPLES / "bulletin.opus").read_bytes())
    job = server.finish_job("bulletin.json", (EXAMPLES / "bulletin.json").read_bytes(), audio=audio)

    def get(ending):
        return server.get(f"/v1/jobs/{job}/files/{ending}").raise_for_status()

    server.patch(f"/v1/jobs/{job}", json={"sentences": 7}).raise_for_status()
    seven = summary_on_page(server.get(f"/jobs/{job}").text)
    assert (len(seven), seven[0].startswith("Good evening")) == (7, False)
    view = server.get(f"/jobs/{job}/view").json()
    change(server, job, "summary", 0, word=min(view["picks"][:7])[0], picked=False).raise_for_status()
    change(server, job, "summary", 1, word=0, picked=True).raise_for_status()
    change(server, job, "chapters", 2, number=0, title="Our bridge").raise_for_status()
    change(server, job, "words", 3, first=1, stop=2, text="morning,").raise_for_status()
    wanted = ["Good morning, and welcome to the news from Marlow Bay.", *seven[1:]]
    assert summary_on_page(server.get(f"/jobs/{job}").text) == summary_on_page(get("html").text) == wanted
    assert get("summary.txt").text.splitlines() == wanted
    assert re.findall(r"(?m)^- .*?\*\* (.*)", get("summary.md").text) == wanted
    sentences = get("summary.json").json()["sentences"]
    with av.open(io.BytesIO(get("digest.mp3").content)) as digest:
        assert 0 < digest.duration / 1e6 - sum(s["end"] - s["start"] for s in sentences) < 7 * 0.7
    assert all("Our bridge" in get(ending).text for ending in ("summary.md", "chapters.txt", "chapters.vtt", "html"))
    assert "Our bridge" in document_text(get("docx").content)


def test_downloads_follow_the_wording(server):
    job = server.finish_job(
        "talk.ctm", render_transcript(sentences_of("um it cost twenty five dollars", step=0.4), "ctm")
    )
    for verbatim, wanted in ((False, "$25"), (True, "twenty five dollars")):
        server.patch(f"/v1/jobs/{job}", json={"verbatim": verbatim}).raise_for_status()
        assert all(wanted in server.get(f"/v1/jobs/{job}/files/{ending}").text for ending in ("txt", "srt", "csv"))


def test_a_clip_has_its_words_sound(server, meeting_json, long_speech):
    job = server.finish_job("a.json", meeting_json, audio=("a.wav", long_speech.read_bytes()))
    with av.open(io.BytesIO(server.get(f"/v1/jobs/{job}/clip", params={"first": 6, "stop": 14}).content)) as clip:
        assert clip.duration / 1e6 == pytest.approx(4.9, abs=0.4)
    assert server.get(f"/v1/jobs/{job}/clip", params={"first": 6, "stop": 99}).status_code == 400


def test_saving_flagged_words_unchanged_changes_nothing(server):
    job = server.finish_job("talk.json", json.dumps(INVENTED))
    assert change(server, job, "words", 0, first=4, stop=7, text="Thanks for watching!").json()["revision"] == 0
    assert "watching" not in server.get(f"/v1/jobs/{job}/files/srt").text
    assert [why for *_, why in server.get(f"/jobs/{job}/subtitles").json()["leftOut"]] == ["suspect"]
    assert [doubt["kind"] for doubt in server.get(f"/v1/jobs/{job}/doubts").json()] == ["suspect"]
    change(server, job, "doubts", 0, number=0).raise_for_status()
    assert "watching" in server.get(f"/v1/jobs/{job}/files/srt").text


def test_each_undo_takes_back_one_correction_and_redo_restores_it(server, monkeypatch):
    monkeypatch.setattr("earmark.web.corrections.history.UNDO_DEPTH", 3)
    job, revisions = server.finish_job("a.txt", "Take 0 now."), count()

    def step(action, **fields):
        change(server, job, action, next(revisions), **fields).raise_for_status()
        return text_of(server, job).split()[1]

    assert [step("words", first=1, stop=2, text=number) for number in "12345"] == list("12345")
    assert [step("undo") for _ in range(3)] == list("432")
    status = server.get(f"/v1/jobs/{job}").json()
    assert (status["undo"], status["last_change"]) == (None, "took back: changed “2” to “3”")
    assert [step(action) for action in ("redo", "redo", "revert", "undo")] == list("3404")


def test_a_replacement_is_one_step_and_its_glossary_entry_serves_later_jobs(start_server):
    server, text = start_server(), "Monroe came. We thanked Monroe."
    earlier, job = (server.finish_job("a.txt", text) for _ in range(2))
    change(server, job, "replace", 0, find="monroe", replacement="Monro", glossary=True).raise_for_status()
    assert text_of(server, job).strip() == "Monro came. We thanked Monro."
    change(server, job, "undo", 1)
    assert text_of(server, job).strip() == text_of(server, earlier).strip() == text
    later = server.finish_job("b.txt", "Where is Monroe now?")
    server.patch(f"/v1/jobs/{later}", json={"verbatim": True})
    assert text_of(server, later).strip() == "Where is Monro now?"
    assert server.put("/v1/glossary", json={"text": "Oslo", "before": ""}).status_code == 409


def test_all_jobs_are_searched_as_corrected(start_server, meeting_json, tmp_path):
    server = start_server()
    job, other = server.finish_job("meeting.json", meeting_json), server.finish_job("notes.txt", "March was zeugmatic.")

    def found(query):
        return {(hit["name"], hit["start"]) for hit in server.get("/v1/search", params={"q": query}).json()}

    assert found("march") == {("meeting.json", 4), ("notes.txt", None)}
    change(server, job, "words", 0, **FOOTBRIDGE)
    assert (found("march"), found("april")) == ({("notes.txt", None)}, {("meeting.json", 4)})
    server.delete(f"/v1/jobs/{other}")
    assert not files_with("zeugmatic", tmp_path)
    assert found("march") == set()


def test_a_job_deleted_in_mid_recognition_leaves_no_words(start_server, tmp_path, monkeypatch):
    written, deleted = threading.Event(), threading.Event()

    def add_and_wait(*arguments, add=Journal.add):
        add(*arguments)
        written.set()
        deleted.wait(60)
        add(*arguments)

    monkeypatch.setattr(Journal, "add", add_and_wait)
    monkeypatch.setattr(load_recognizer("tiny"), "batch", 1)  # so that two minutes make several
    server = start_server()
    job = server.add_job("bulletin.opus", (EXAMPLES / "bulletin.opus").read_bytes(), language="en")
    assert written.wait(60) and files_with("evening", tmp_path)
    task = server.services.jobs.tasks[job]
    server.delete(f"/v1/jobs/{job}")
    deleted.set()
    task.future.exception(60)
    assert not files_with("evening", tmp_path) and not list(Path(os.environ["EARMARK_CACHE"]).rglob("*.jsonl"))


@pytest.mark.parametrize("version", [1, 2])
def test_stored_jobs_open_whole(start_server, tmp_path, version):
    shutil.copytree(STORED / f"server-{version}", tmp_path / "data")
    server = start_server()
    [job] = server.get("/v1/jobs").json()
    view = server.get(f"/jobs/{job['id']}/view").json()
    assert all(server.get(f"/v1/jobs/{job['id']}/files/{each['ending']}").is_success for each in view["downloads"])
    if version == 2:
        assert server.get(f"/v1/jobs/{job['id']}/files/summary.txt").text == "The ferry is late.\n"
        assert change(server, job["id"], "redo", job["revision"]).json()["last_change"].endswith("“late.” to “early.”")
    assert change(server, job["id"], "revert", job["revision"] + (version == 2)).is_success
    assert "Good evening." in text_of(server, job["id"])


def test_an_undo_cannot_cross_the_gap_in_a_format_1_history(tmp_path):
    shutil.copytree(STORED / "server-1", tmp_path, dirs_exist_ok=True)
    [path] = tmp_path.rglob("job.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"revision": 60, "versions": [0, *range(10, 61)]}))
    [job] = Store(tmp_path).jobs.values()
    assert (job.versions[0], 0 in job.kept_versions) == (10, True)


def test_a_mark_that_was_taken_out_stays_out(server, meeting_json):
    job = server.finish_job("meeting.json", meeting_json)
    change(server, job, "words", 0, first=28, stop=31, text="okay thanks bye")
    assert server.get(f"/v1/jobs/{job}/files/srt").text.strip().endswith("okay thanks bye")


def test_a_stale_change_is_refused_and_undo_goes_back(server, meeting_json):
    job = server.finish_job("meeting.json", meeting_json)
    original = text_of(server, job)
    change(server, job, "speakers", 0, names={"B": "A"})
    assert change(server, job, "words", 0, **FOOTBRIDGE).status_code == 409
    assert "B:" not in text_of(server, job)
    assert change(server, job, "undo", 1).json()["revision"] == 2
    assert text_of(server, job) == original
    assert change(server, job, "undo", 2).status_code == 409


def test_a_version_is_read_whole_while_another_tab_takes_it_back(server, monkeypatch):
    job = server.finish_job("a.txt", b"Lock the gait.")
    history, store = server.services.history, server.services.jobs.store
    server.post(f"/v1/jobs/{job}/words", json={"revision": 0, "first": 2, "stop": 3, "text": "gate."})

    def other_tab():
        """Its change after an Undo deletes the files of the version that was undone."""
        server.post(f"/v1/jobs/{job}/undo", json={"revision": 1})
        server.post(f"/v1/jobs/{job}/words", json={"revision": 2, "first": 2, "stop": 3, "text": "door."})

    other, read = threading.Thread(target=other_tab), history._draft

    def overtaken_read(*arguments):
        if other.ident is None:
            other.start()
            other.join(0.5)  # it gets through only if nothing holds it up
        return read(*arguments)

    monkeypatch.setattr(history, "_draft", overtaken_read)
    seen, draft = history.current(job)
    other.join()
    assert (seen.revision, draft.transcript.text) == (1, "Lock the gate.")
    assert not store.transcript_path(seen, 1).exists()
    assert history.current(job)[1].transcript.text == "Lock the door."


def test_a_replacement_that_another_tab_overtakes_adds_no_glossary_entry(start_server, monkeypatch):
    server = start_server()
    job = server.finish_job("a.txt", "Monroe came.")

    def overtaken(*arguments, replace=corrections.replace_everywhere):
        change(server, job, "words", 0, first=1, stop=2, text="left.").raise_for_status()
        return replace(*arguments)

    monkeypatch.setattr(corrections, "replace_everywhere", overtaken)
    assert change(server, job, "replace", 0, find="monroe", replacement="Monro", glossary=True).status_code == 409
    assert (text_of(server, job).strip(), server.get("/v1/glossary").json()["text"]) == ("Monroe left.", "")


def test_a_job_with_every_word_deleted_still_opens(server):
    job = server.finish_job("a.txt", "Hello there.")
    assert change(server, job, "words", 0, first=0, stop=2, text="").json()["words"] == 0
    assert server.get(f"/jobs/{job}").status_code == 200


def test_a_failure_names_the_clients_file(server):
    status = server.wait_for(server.add_job("notes.json", '{"a": 1}'))
    assert status["error"].startswith("notes.json is JSON")
    assert server.get(f"/v1/jobs/{status['id']}/files/txt").status_code == 409


def test_the_stages_notices_reach_the_job(server):
    status = server.wait_for(server.add_job("talk.json", json.dumps(INVENTED)))
    assert status["notices"][0].startswith("talk.json: 3 words")


def test_a_helper_threads_notice_is_gathered_but_not_another_clients_or_one_with_a_path():
    warn = logging.getLogger("earmark.stage").warning
    with gathering_notices({Path("/jobs/source.wav"): "talk.wav"}) as notices:
        with meanwhile(lambda: warn("/jobs/source.wav is damaged")):
            warn("the converted copy of /srv/models/tiny is damaged")
            warn("no model ('/srv/models/tiny')")
        other = threading.Thread(target=warn, args=("another client's",))
        other.start()
        other.join()
    assert notices == ["talk.wav is damaged"]


def test_a_downloads_notice_has_the_clients_name_for_the_recording(server, meeting_json, long_speech):
    job = server.finish_job("a.json", meeting_json, audio=("talk.wav", long_speech.read_bytes()[:-60_000]))
    clip = server.get(f"/v1/jobs/{job}/clip", params={"first": 0, "stop": 5})
    assert clip.headers["earmark-notice"].startswith("talk.wav is damaged")


def test_a_missing_jingle_is_named_without_its_folder(start_server, tmp_path, speech):
    server = start_server(jingle=[tmp_path / "private" / "sting.wav"])
    refused = server.post("/v1/punctuate", files={"file": ("a.wav", speech.read_bytes())}).json()["error"]["message"]
    for line in (refused, server.wait_for(server.add_job("a.wav", speech.read_bytes()))["error"]):
        assert "sting.wav" in line and "private" not in line


@pytest.mark.parametrize("voice_is_first", [False, True])
def test_the_page_plays_the_track_that_has_the_words(server, meeting_json, long_speech, tmp_path, voice_is_first):
    voice = open_recording(long_speech).samples()
    tracks = (voice, 0 * voice) if voice_is_first else (0 * voice, voice)
    film = write_media(tmp_path / "a.mkv", *tracks).read_bytes()
    job = server.finish_job("a.json", meeting_json, audio=("a.mkv", film))
    view = server.get(f"/jobs/{job}/view").json()
    (tmp_path / "played").write_bytes(played := server.get(view["media"]).content)
    heard = open_recording(tmp_path / "played", track=1).samples()
    assert np.corrcoef(heard[:200_000], voice[:200_000])[0, 1] > 0.95
    assert (played == film, view["otherTrack"]) == (voice_is_first, False)
    assert ('"otherTrack":true' in server.get(f"/v1/jobs/{job}/files/html").text) != voice_is_first


def test_a_replacement_reaches_the_chapters_titles(server, meeting_json):
    job = server.finish_job("meeting.json", meeting_json)
    change(server, job, "chapters", 0, number=0, title="March repairs").raise_for_status()
    change(server, job, "replace", 1, find="march", replacement="April").raise_for_status()
    assert server.get(f"/v1/jobs/{job}/files/chapters.txt").text.splitlines()[0].endswith(" April repairs")


def test_a_title_follows_the_correction_of_its_words_last_place(server):
    job = server.finish_job("a.txt", "Monroe came to the harbour. We thanked Monroe.")

    def title_after(action, revision, **fields):
        change(server, job, action, revision, **fields).raise_for_status()
        return server.get(f"/jobs/{job}/view").json()["chapters"][0]["title"]

    title_after("chapters", 0, number=0, title="Thanking Monroe")
    assert title_after("words", 1, first=0, stop=5, text="Monro came to the harbour.") == "Thanking Monroe"
    assert title_after("words", 2, first=5, stop=8, text="We thanked Monro!") == "Thanking Monro"
    assert title_after("undo", 3) == "Thanking Monroe"


def test_no_model_summarises_a_finished_job_again(server, meeting_json, monkeypatch):
    job = server.finish_job("meeting.json", meeting_json)
    monkeypatch.delattr("earmark.summary.ranker.reading.read")
    server.patch(f"/v1/jobs/{job}", json={"sentences": 1}).raise_for_status()
    change(server, job, "words", 0, **FOOTBRIDGE).raise_for_status()
    for each in server.get(f"/jobs/{job}/view").json()["downloads"]:
        server.get(f"/v1/jobs/{job}/files/{each['ending']}").raise_for_status()
    change(server, job, "revert", 1).raise_for_status()


def test_a_recording_can_be_read_in_ranges(server, meeting_json, long_speech):
    job = server.finish_job("a.json", meeting_json, audio=("a.wav", long_speech.read_bytes()))
    assert server.get(f"/v1/jobs/{job}/media", headers={"Range": "bytes=8-11"}).content == b"WAVE"


def test_a_job_that_was_waiting_is_done_after_a_restart_and_a_deleted_one_is_gone(start_server, tmp_path, monkeypatch):
    monkeypatch.setattr("earmark.web.work.TURN_SECONDS", 600)

    def busy_until_stopped():
        while True:
            progress.report("Thinking", 0, 1)
            time.sleep(0.01)

    server = start_server()
    server.services.queue.submit("text", busy_until_stopped)
    kept, deleted = (server.add_job("a.txt", "Hello there.") for _ in range(2))
    server.delete(f"/v1/jobs/{deleted}")
    assert server.get(f"/v1/jobs/{kept}").json()["state"] == "waiting"
    assert not (tmp_path / "data/jobs" / deleted).exists()
    server = start_server()
    assert server.wait_for(kept)["state"] == "done"
    assert [job["id"] for job in server.get("/v1/jobs").json()] == [kept]


def test_newer_and_damaged_jobs_are_left_alone_with_a_notice(tmp_path, caplog):
    for name, content in (("a" * 16, '{"earmark": 99}'), ("b" * 16, "{")):
        (tmp_path / "jobs" / name).mkdir(parents=True)
        (tmp_path / "jobs" / name / "job.json").write_text(content)
    assert Store(tmp_path).jobs == {}
    assert "a newer earmark" in caplog.text and "damaged" in caplog.text
    assert len(list(tmp_path.rglob("job.json"))) == 2


def test_a_job_that_keeps_killing_the_server_is_given_up(start_server):
    server = start_server()
    store = server.services.jobs.store
    job = store.put(store.get(server.finish_job("a.txt", "Hello there.")).changed(state="waiting", starts=3))
    assert "died" in start_server().wait_for(job.id)["error"]


def test_two_servers_cannot_share_their_data(server):
    with pytest.raises(OptionError, match="--data-dir"):
        Store(server.services.settings.data_dir)


def test_corrections_survive_the_command_being_killed(tmp_path, meeting_json, client_type):
    @contextmanager
    def serving():
        command = [*COMMAND, "serve", "--port", "0", "--data-dir", tmp_path, "--punctuator", "maxent"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                address = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
                with client_type(base_url=address, timeout=300, trust_env=False) as client:
                    yield client
            finally:
                process.kill()

    with serving() as server:
        job = server.finish_job("meeting.json", meeting_json)
        change(server, job, "words", 0, **FOOTBRIDGE).raise_for_status()
    with serving() as server:
        assert "April" in text_of(server, job)
        change(server, job, "undo", 1)
        assert "March" in text_of(server, job)


def test_a_port_in_use_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        process = earmark_command("serve", "--port", taken.getsockname()[1], "--data-dir", tmp_path)
    assert (process.returncode, process.stderr.count("\n"), "--port" in process.stderr) == (2, 1, True)


@pytest.mark.parametrize("option", ["--model", "--punctuator"])
def test_a_models_wrong_path_stops_the_server_from_starting(tmp_path, option):
    with socket.create_server(("127.0.0.1", 0)) as taken:  # so that it ends even if the path passes
        port = taken.getsockname()[1]
        process = earmark_command("serve", option, tmp_path / "mistyped", "--port", port, "--data-dir", tmp_path)
    assert (process.returncode, process.stderr.count("\n"), "mistyped" in process.stderr) == (2, 1, True)
