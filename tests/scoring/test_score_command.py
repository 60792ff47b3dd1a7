import json

import pytest
from factories import earmark_command, sentences_of

from earmark.errors import InputError
from earmark.scoring.sources import score, score_summary
from earmark.settings.summary import SummarySettings
from earmark.summary import make_summary

REFERENCE = "Did you lock the gate? Yes, I did."
SUBTITLES = "1\n00:00:01,000 --> 00:00:03,000\nDid you lock a gate?\n\n2\n00:00:03,000 --> 00:00:04,000\nYes I did.\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("true", "made"):
        (tmp_path / folder).mkdir()
    for stem in "ab":
        (tmp_path / "true" / f"{stem}.txt").write_text(REFERENCE, encoding="utf-16")
        (tmp_path / "made" / f"{stem}.srt").write_text(SUBTITLES)


def test_the_table():
    assert earmark_command("score", "true/a.txt", "made/a.srt").stdout == (
        "                  precision  recall      F    SER  reference  hypothesis\n"
        "comma                     -     0.0    0.0  100.0          1           0\n"
        "stop                  100.0   100.0  100.0    0.0          1           1\n"
        "question              100.0   100.0  100.0    0.0          1           1\n"
        "all marks             100.0    66.7   80.0   33.3          3           2\n"
        "capitals              100.0   100.0  100.0    0.0          3           3\n"
        "yes/no questions      100.0   100.0  100.0    0.0          1           1\n"
        "\n"
        "word error rate  12.5% of 8 words: 1 substituted, 0 deleted, 0 inserted\n"
    )


def test_json_from_standard_input():
    report = json.loads(earmark_command("score", "true/a.txt", "-", "-f", "json", stdin=SUBTITLES).stdout)
    assert (report["marks"]["all"]["f"], report["words"]["wer"]) == (80, 12.5)
    assert "speakers" not in report and "precision" not in report["marks"]["comma"]


def test_folders_are_paired_by_stem(tmp_path):
    one = score("true/a.txt", "made/a.srt")
    assert score("true", "made") == one + one
    sentences_of(REFERENCE).save("made/a.json")
    assert score("true", "made").words.errors == 1
    (tmp_path / "made/b.txt").write_text(REFERENCE)
    with pytest.raises(InputError, match=r"both .*b\.srt and .*b\.txt"):
        score("true", "made")
    (tmp_path / "true/c.txt").write_text(REFERENCE)
    with pytest.raises(InputError, match=r"no transcript for .*c\.txt"):
        score("true", "made")


@pytest.mark.parametrize("suffix", ["md", "json", "txt"])
def test_only_a_summarys_sentences_count(suffix):
    talk = sentences_of("The footbridge will close in March. A free ferry will run.", step=0.4, speaker="Ana")
    make_summary(talk, SummarySettings(sentences=2)).save(f"talk.{suffix}")
    assert score_summary([talk], f"talk.{suffix}", language="pt")["rouge2"] == (1, 1, 1)


def test_rouge_is_the_mean_over_the_references(tmp_path):
    (tmp_path / "other.txt").write_text("Nothing shared.")
    output = earmark_command("score", "--summary", "true/a.txt", "other.txt", "true/b.txt", "-l", "pt").stdout
    assert output.splitlines()[1].split() == ["ROUGE-1", "50.0", "50.0", "50.0"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"earmark": 9, "method": "x"}', "upgrade"), ('{"earmark": 1, "method": "x", "sentences": [', "damaged")],
)
def test_an_unreadable_summary(tmp_path, content, cause):
    (tmp_path / "summary.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        score_summary(["true/a.txt"], "summary.json")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("true/a.txt", 2, "REFERENCE HYPOTHESIS"),
        ("true/a.txt true/b.txt made/a.srt", 2, "--summary"),
        ("true/a.txt made/a.srt -l 12", 2, "--language"),
        ("true/a.txt gone.txt", 1, "cannot read gone.txt"),
        ("true made/a.srt", 1, "two folders"),
    ],
)
def test_a_mistake_gets_one_line(arguments, status, cause):
    done = earmark_command("score", *arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert cause in done.stderr


def test_folders_of_summaries_are_paired_by_stem(tmp_path):
    texts = {
        "abstracts/a.txt": "the bridge will close",
        "abstracts/b.ana.txt": "a ferry will run",
        "abstracts/b.rui.txt": "nothing of that sort",
        "results/a.summary.txt": "the bridge will close",
        "results/a.txt": "the whole transcript",
        "results/b.txt": "a ferry will run",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert score_summary(["abstracts"], "results", language="en")["rouge1"].f == 0.75
    (tmp_path / "results" / "b.txt").unlink()
    assert "no summary for" in earmark_command("score", "--summary", "abstracts", "results").stderr
