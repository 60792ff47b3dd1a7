"""The server under many clients at once, and the page on a long transcript.

python benchmarks/server.py clients [--clients 20] [--rounds 3] [--model tiny]
python benchmarks/server.py page [--hours 3]
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import time
import wave
from base64 import b64decode, b64encode
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from common import COMMAND, cpu_seconds, print_table

import earmark
from earmark.audio.decoding import RATE, open_recording
from earmark.page import render_page
from earmark.page.outline import Outline
from earmark.page.signals import recording_signals
from earmark.page.view import make_view
from earmark.settings.subtitles import SubtitleSettings
from earmark.settings.summary import SummarySettings
from earmark.subtitles import make_subtitles
from earmark.summary import make_summary
from earmark.web import corrections
from earmark.web.corrections import Draft
from earmark.web.corrections.words import Edit, Wording
from earmark.wording import reword

EXAMPLES = Path(__file__).parents[1] / "examples"
FRAME = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
ACTIONS = {  # each is run 60 times, with i counting
    "scroll by 120 pixels": "scrollBy(0, 120)",
    "light the next word": "text.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}))",
    "jump a minute": "waveform.dispatchEvent(new KeyboardEvent('keydown', {key: 'PageUp'}))",
    "move the slider": "const s = document.querySelector('#length'); s.value = 30 + i; s.oninput()",
    "type in the search box": "search.value = 'the harbour '.slice(0, 1 + i % 12); search.oninput()",
}


def write_wave(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2"))
    return path


def finished_job(client, content):
    """Upload, wait, correct, download and delete."""
    job = f"/v1/jobs/{client.post('/v1/jobs', files={'file': content}).raise_for_status().json()['id']}"
    while client.get(job).raise_for_status().json()["state"] in ("waiting", "running"):
        time.sleep(0.5)
    client.post(f"{job}/words", json={"revision": 0, "first": 0, "stop": 1, "text": "Fine"}).raise_for_status()
    answer = client.get(f"{job}/files/srt")
    client.delete(job).raise_for_status()
    return answer


def kinds_of_request(folder):
    bulletin = earmark.load(EXAMPLES / "bulletin.json")
    raw = " ".join(word.text.lower() for word in bulletin.words)
    content = (EXAMPLES / "bulletin.json").read_bytes()
    speech = write_wave(
        folder / "speech.wav", open_recording(EXAMPLES / "bulletin.opus").samples(3.5, 14.5)
    ).read_bytes()
    return {
        f"punctuate {len(bulletin.words)} raw words": lambda client: client.post("/v1/punctuate", data={"text": raw}),
        "subtitle them": lambda client: client.post("/v1/subtitle", files={"file": content}),
        "summarise them": lambda client: client.post("/v1/summarize", files={"file": content}),
        "a job, corrected and downloaded": lambda client: finished_job(client, content),
        "transcribe 11 s": lambda client: client.post("/v1/audio/transcriptions", files={"file": speech}),
    }


def clients(options, folder):
    """An error is a failed request, or an answer that differs from the one that a lone client got."""
    kinds = kinds_of_request(folder)
    command = [*COMMAND, "serve", "--port", "0", "--data-dir", folder, "--model", options.model]
    server = subprocess.Popen([*command, "--punctuator", options.punctuator], stderr=subprocess.PIPE, text=True)
    waits, errors = defaultdict(list), defaultdict(list)

    def visit(number):
        plan = [*list(kinds)[:-1] * options.rounds, list(kinds)[-1]]
        with connect() as client:
            for kind in plan[number % len(plan) :] + plan[: number % len(plan)]:
                began = time.perf_counter()
                try:
                    if kinds[kind](client).raise_for_status().text != alone[kind]:
                        errors[kind].append("a different answer")
                except httpx.HTTPError as error:
                    errors[kind].append(repr(error))
                waits[kind].append(time.perf_counter() - began)

    try:
        address = re.search(r"http://\S+", server.stderr.readline())[0]
        connect = partial(httpx.Client, base_url=address, timeout=900, trust_env=False, verify=False)
        with connect() as client:
            alone = {kind: request(client).raise_for_status().text for kind, request in kinds.items()}
        with ThreadPoolExecutor(options.clients) as pool:
            list(pool.map(visit, range(options.clients)))
    finally:
        server.terminate()
    usage = os.wait4(server.pid, 0)[2]
    rows = [
        (k, len(waits[k]), len(errors[k]), f"{statistics.median(waits[k]):.2f}", f"{max(waits[k]):.2f}") for k in kinds
    ]
    print_table(("request", "count", "errors", "median s", "longest s"), rows)
    print(f"The server took {usage.ru_utime + usage.ru_stime:.1f} s of CPU and {usage.ru_maxrss / 1024:.0f} MB.")
    if failures := {error for listed in errors.values() for error in listed}:
        raise SystemExit("\n".join(failures))


def repeated_bulletin(times):
    """Its transcript, outline and signals, end to end. They are worked out once, since only the page is timed."""
    bulletin, recording = earmark.load(EXAMPLES / "bulletin.json"), open_recording(EXAMPLES / "bulletin.opus")
    bulletin = reword(replace(bulletin, jingles=(), audio=None).with_sentences())
    once, signals = Outline.of(make_summary(bulletin, SummarySettings())), recording_signals(recording)
    shifts = [recording.duration * number for number in range(times)]
    words = tuple(w._replace(start=w.start + shift, end=w.end + shift) for shift in shifts for w in bulletin.words)
    offsets = range(0, len(words), len(bulletin.words))
    picks = tuple((first + offset, stop + offset) for first, stop in once.picks for offset in offsets)[:150]
    chapters = tuple((offset, once.chapters[0][1]) for offset in offsets)
    for name in ("pitch", "energy"):
        signals["contours"][name] = b64encode(b64decode(signals["contours"][name]) * times).decode()
    transcript = replace(bulletin, words=words).with_sentences()
    return transcript, Outline(picks, len(picks) // 3, chapters), signals | {"duration": recording.duration * times}


def page(options, folder):
    """The recording is the bulletin's two minutes, which is all that is played."""
    shutil.copy(EXAMPLES / "bulletin.opus", folder)
    rows = []
    for times in (1, round(options.hours * 3600 / 126)):
        transcript, outline, signals = repeated_bulletin(times)
        cutting, subtitles = cpu_seconds(partial(make_subtitles, transcript, SubtitleSettings()))
        extras = {"media": "bulletin.opus", "signals": signals, "subtitles": subtitles}
        seconds, html = cpu_seconds(partial(render_page, transcript, outline, title="Long", **extras))
        (folder / "page.html").write_text(html, encoding="utf-8")
        size = len(html.encode()) / 1000
        rows.append((f"{signals['duration'] / 60:.0f}", len(transcript.words), f"{seconds:.2f}", f"{size:.0f}"))
    print_table(("minutes", "words", "CPU s to render", "kB"), rows)
    print_table(("in Chromium", "ms of the page's thread"), browse(folder / "page.html"))
    print_table(
        ("in the server", "CPU s"),
        [*correct(Draft(transcript, outline)), ("cut the subtitles again", f"{cutting:.2f}")],
    )


def correct(draft):
    steps = {
        "correct a word": partial(corrections.change_words, draft, Edit(1, 2, "morning,"), Wording(clean=True)),
        "replace every “the”": partial(corrections.replace_everywhere, draft, "the", "a", Wording(clean=True)),
        "make the page's data": partial(make_view, draft.transcript, draft.outline, {}),
    }
    return [(name, f"{cpu_seconds(step)[0]:.2f}") for name, step in steps.items()]


def browse(path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking"]
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        tab.goto(EXAMPLES.joinpath("bulletin.txt").as_uri())  # so that the timed page stays in this process
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def milliseconds():
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        began = milliseconds()
        tab.goto(path.as_uri())
        tab.evaluate(f"async () => {{ {FRAME} }}")
        yield "open the page", f"{milliseconds() - began:.0f}"
        tab.keyboard.type("pt")  # pitch and pauses, and subtitles
        for name, action in ACTIONS.items():
            began = milliseconds()
            tab.evaluate(f"async () => {{ for (let i = 0; i < 60; i++) {{ {action}; {FRAME} }} }}")
            yield name, f"{(milliseconds() - began) / 60:.1f}"
        tab.press("#waveform", "Home")
        tab.keyboard.type("j\n")
        tab.wait_for_timeout(100)
        assert not tab.evaluate("media.paused")
        began = milliseconds()
        tab.evaluate(f"async () => {{ for (let i = 0; i < 180; i++) {{ {FRAME} }} }}")
        yield "play, a frame", f"{(milliseconds() - began) / 180:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("clients", "page"))
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--model", default="tiny")
    parser.add_argument("--punctuator", default="neural")
    parser.add_argument("--hours", type=float, default=3)
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        {"clients": clients, "page": page}[arguments.what](arguments, Path(temporary))
