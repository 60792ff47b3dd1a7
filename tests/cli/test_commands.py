import json
import os
import subprocess
import sys

import pytest
from audio.media_aids import likeness, write_media
from factories import COMMAND, EXAMPLES, earmark_command, transcript_of

import earmark
from earmark.audio.decoding import open_recording
from earmark.cli import COMMANDS
from earmark.errors import OptionError
from earmark.result import ENDINGS
from earmark.scoring.words import score_words

TEXT = "The footbridge will close in March for repairs. That is a shame. A free ferry will run while it is closed.\n"


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "talk.txt").write_text(TEXT)
    return tmp_path / "talk.txt"


def refused(done, cause):
    return done.returncode > 0 and not done.stdout and len(done.stderr.splitlines()) == 1 and cause in done.stderr


def test_the_main_job_on_the_example(tmp_path):
    arguments = [EXAMPLES / "bulletin.opus", "-m", "tiny", "--jingle", EXAMPLES / "jingle.opus"]
    done = earmark_command("run", *arguments, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "earmark-out"
    assert {path.name for path in folder.glob("[!.]*") if path.stat().st_size} == {f"bulletin.{end}" for end in ENDINGS}
    result = earmark.load(folder / "bulletin.json")
    assert score_words(earmark.load(EXAMPLES / "bulletin.txt").words, result.words).wer < 0.15
    assert result.speakers == ["S1", "S2"] and len(result.jingles) == 4


def test_a_piped_recording_leaves_a_page_that_plays_and_no_temporary_path(tmp_path, opening, recorded):
    sound = recorded(opening).path.read_bytes()[:-20_000]  # cut short, for the notice
    command = [*COMMAND, "run", "-", "-m", "tiny", "-d", tmp_path / "out"]
    done = subprocess.run(command, input=sound, capture_output=True, check=True)
    assert done.stderr.startswith(b"earmark: standard input ")
    assert earmark.load(tmp_path / "out" / "stdin.json").audio is None
    assert '"media":"stdin.sound.mp3"' in (tmp_path / "out" / "stdin.html").read_text("utf-8")
    assert (tmp_path / "out" / "stdin.sound.mp3").stat().st_size > 1000


def test_silence_gives_empty_output(tmp_path):
    import wave

    with wave.open(str(tmp_path / "quiet.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(320_000))
    done = earmark_command("transcribe", tmp_path / "quiet.wav", "-m", "tiny")
    assert (done.returncode, done.stdout.strip(), len(done.stderr.splitlines())) == (0, "", 1)
    assert earmark_command("run", "quiet.wav", "-m", "tiny", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command):
    assert f"  earmark {command} " in earmark_command(command, "--help").stdout
    assert f"\n  {command} " in earmark_command("--help").stdout


@pytest.mark.parametrize(
    ("command", "format", "name"),
    [("punctuate", "json", "talk.json"), ("subtitle", "vtt", "talk.vtt"), ("summarize", "json", "talk.summary.json")],
)
def test_a_folder_gets_what_standard_output_would(talk, command, format, name):
    earmark_command(command, talk, "-d", talk.parent / "out", "-f", format)
    assert (
        (talk.parent / "out" / name).read_text() == earmark_command(command, "-", "-f", format, stdin=TEXT).stdout != ""
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["punctuate", "gone.txt"], "gone.txt"),
        (["punctuate", "-"], "standard input is empty"),
        (["punctuate"], "name an input"),
        (["punctuate", "talk.txt", "-o", "talk.txt"], "is an input"),
        (["run", "talk.txt", "-d", "."], "is an input"),
        (["punctuate", "talk.txt", "-o", "talk.pdf"], "pdf"),
        (["subtitle", "--check", "talk.txt", "-o", "talk.srt"], "writes no file"),
        (["punctuate", "talk.txt", "--punctuator", "nerual"], "nerual"),
        (["punctuate", "talk.txt", "--speakers", "2"], "--audio"),
        (["punctuate", "talk.txt", "--colour"], "--colour"),
        (["subtitle", "talk.txt", "--style", "hbo"], "hbo"),
        (["summarize", "talk.txt", "--ratio", "7"], "ratio"),
        (["convert", "talk.txt", "-o", "talk.txt/a.json"], "cannot write"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(talk, arguments, cause):
    done = earmark_command(*arguments, cwd=talk.parent)
    assert refused(done, cause), done.stderr
    assert [path.read_text() for path in talk.parent.iterdir()] == [TEXT]


def test_check_lists_broken_limits(tmp_path):
    (tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:01,300\nHi.\n")
    done = earmark_command("subtitle", "--check", tmp_path / "a.srt")
    assert done.returncode == 1 and len(done.stdout.splitlines()) == 1
    assert earmark_command("subtitle", "--check", tmp_path / "a.srt", "--min-duration", "0.2").returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_and_a_closed_pipe_get_one_line(talk):
    reader, writer = os.pipe()
    os.close(reader)
    for target, cause in ((os.open("/dev/full", os.O_WRONLY), "No space"), (writer, "pipe")):
        done = subprocess.run(
            [*COMMAND, "convert", talk], stdout=target, stderr=subprocess.PIPE, text=True, check=False
        )
        os.close(target)
        assert refused(done, cause), done.stderr


def test_text_needs_no_network_and_punctuated_text_no_runtime(talk):
    script = f"""
import json, sys, earmark
sys.addaudithook(lambda event, _: event.startswith(("socket.connect", "socket.getaddr")) and sys.exit("connected"))
earmark.run({str(talk)!r}, method="dlm")
before = "onnxruntime" in sys.modules
earmark.punctuate(earmark.from_text("did you lock the gate"))
earmark.run({str(talk)!r})
print(json.dumps([before, *(name in sys.modules for name in ("onnxruntime", "torch", "transformers"))]))
"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", script])) == [False, True, False, False]


def test_python_refuses_an_option_that_it_would_ignore(talk):
    with pytest.raises(OptionError, match="max_line_width"):
        earmark.summarize(talk, max_line_width=30)


@pytest.mark.parametrize(
    ("name", "codec", "silent_tracks", "played"),
    [
        ("a.mkv", "pcm_s16le", 1, "talk.sound.mp3"),
        ("a.aiff", "pcm_s16be", 0, "talk.sound.mp3"),
        ("a.mp4", "aac", 0, "../a.mp4"),
    ],
)
def test_the_page_gets_a_copy_of_sound_that_a_browser_would_not_play(tmp_path, name, codec, silent_tracks, played):
    voice = open_recording(EXAMPLES / "bulletin.opus").samples(3.4, 7.4)
    write_media(tmp_path / name, *[0 * voice] * silent_tracks, voice, codec=codec)
    transcript_of("Good evening, here is the news.", step=0.5).save(tmp_path / "talk.json")
    options = ["--audio", name, "--speakers", "off", "--method", "lead", "--punctuator", "maxent", "-d", "out"]
    assert earmark_command("run", "talk.json", *options, cwd=tmp_path).returncode == 0
    page = (tmp_path / "out" / "talk.html").read_text("utf-8")
    assert f'"media":"{played}"' in page and '"otherTrack":false' in page
    assert (tmp_path / "out" / "talk.sound.mp3").exists() == (played == "talk.sound.mp3")
    assert likeness(open_recording(tmp_path / "out" / played).samples(), voice) > 0.9


def test_a_ctm_is_named_after_its_input(talk):
    talk.write_text("[0:01] Hello.")
    assert earmark_command("convert", talk, "-f", "ctm").stdout.startswith("talk 1 1.000 ")


def test_a_switch_that_may_be_on_by_default_can_be_turned_off():
    command = ["convert", EXAMPLES / "bulletin.json", "-f", "scc"]
    assert ";" in earmark_command(*command).stdout
    assert earmark_command(*command, "--no-drop-frame").stdout.split()[2].count(":") == 3
