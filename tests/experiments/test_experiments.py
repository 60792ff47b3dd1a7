"""The papers' tables on small made-up corpora whose answers are known."""

import csv
import io
import json
import random

import numpy as np
import pytest
from factories import EXAMPLES, earmark_command

import earmark
from earmark.errors import InputError
from earmark.experiments.punctuation import punctuation_tables
from earmark.experiments.summaries import summary_tables
from earmark.experiments.tables import Estimate, Table, as_csv, as_latex, as_markdown, bootstrap
from earmark.experiments.tuning import tune
from earmark.punctuation.maxent.model import MaxentModel
from earmark.punctuation.prosody import PROSODY_NAMES
from earmark.punctuation.timing import TIMING_NAMES

NOUNS = "kuća rijeka most grad selo polje cesta škola luka brod vlak šuma".split()


def write_rows(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def spoken_row(seed):
    """Random words, so that only the pauses tell where sentences end; "zar" opens each question."""
    chance, words, now = random.Random(seed), [], 0.0
    for _ in range(40):
        asks = chance.random() < 0.3
        tokens = ["zar"] * asks + chance.choices(NOUNS, k=chance.randint(4, 9))
        tokens[-1] += "?" if asks else "."
        for token in tokens:
            words.append([token, now, now + 0.3, "A"])
            now += 0.3 + (0.7 if token[-1] in ".?" else chance.random() / 50)
    return {"lang": "hr", "words": words}


def meeting_row(seed):
    """The sentence that holds the words that the others share is the extract."""
    chance = random.Random(seed)
    subject = chance.sample(NOUNS, 5)
    sentences = [
        f"{chance.choice(subject)} " + " ".join(f"w{chance.randrange(999)}" for _ in range(4)) for _ in range(9)
    ]
    place = chance.randint(1, 9)
    sentences.insert(place, " ".join(subject))
    return {"lang": "hr", "sentences": sentences, "asr_sentences": sentences, "extracts": [[place]]}


@pytest.fixture
def speech(tmp_path):
    return write_rows(tmp_path / "speech.jsonl", map(spoken_row, range(10)))


@pytest.fixture
def meetings(tmp_path):
    for number, split in enumerate(("train", "dev", "test")):
        write_rows(tmp_path / "meetings" / f"{split}.jsonl", map(meeting_row, range(10 * number, 10 * number + 3)))
    return tmp_path / "meetings"


def column(table, name):
    return {row: cells[table.columns.index(name)] for row, cells in table.rows.items()}


def test_pauses_are_found_to_matter_where_only_they_do(speech, caplog):
    marks, questions = punctuation_tables([speech])
    stops = column(marks, "stop F")
    assert list(stops) == ["WORDS", "BASELINE"] and "no recordings" in caplog.text
    assert stops["WORDS"] < 70 and stops["BASELINE"] > 95
    assert column(marks, "F over BASELINE")["WORDS"].high < 0
    assert column(questions, "F")["BASELINE"] > 90


def test_train_takes_a_row_of_the_table(speech, tmp_path):
    assert earmark_command("train", speech, "--features", "BASELINE", "-o", tmp_path / "model").returncode == 0
    model = MaxentModel.load(tmp_path / "model")
    assert (
        len(model.templates["marks"]) == 16 and "marks.timing" in model.curves and "marks.context" not in model.curves
    )
    refused = earmark_command("train", speech, "--features", "W_P", "-o", tmp_path / "other")
    assert refused.returncode == 1 and "recordings" in refused.stderr


def test_every_method_of_the_paper_is_tuned_and_scored(meetings):
    default, first, second, third = summary_tables(meetings)
    assert (list(default.rows), len(first.rows), len(second.rows), len(third.rows)) == (["auto", "lead"], 9, 6, 7)
    assert column(first, "TD ROUGE-2")["dlm"].value == column(first, "SD ROUGE-2")["dlm"].value == pytest.approx(100)
    assert column(default, "TD ROUGE-2 over dlm")["lead"].value == pytest.approx(-100)
    assert "--feedback-weight" in second.note


def test_a_folder_of_files_is_a_corpus(tmp_path):
    for name, subject in (("a", "bridge"), ("b", "ferry")):
        key = f"The {subject} will close in March."
        (tmp_path / f"{name}.txt").write_text(f"{key} We all went home to sleep.")
        (tmp_path / f"{name}.ref.txt").write_text(key)
    (tmp_path / "README.md").write_text("Two documents.")
    done = earmark_command("experiment", "summaries", tmp_path, "--method", "lead", "--ratio", "0.5", "-f", "csv")
    figures = {(row["row"], row["column"]): row["value"] for row in csv.DictReader(io.StringIO(done.stdout))}
    assert figures["lead", "TD ROUGE-L"] == "100.00"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"sentences": ["One two."]}, "extracts"),
        ({"sentences": ["One two."], "extracts": [[4]]}, "row 1"),
        ({"sentences": [{"words": 1}], "extracts": [[0]]}, "lacks 'text'"),
        ({"sentences": ["One two."], "abstracts": "One."}, "list"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=f"bad.jsonl.*{cause}|{cause}.*bad.jsonl"):
        summary_tables(write_rows(tmp_path / "bad.jsonl", [row]))


def test_the_wrong_corpus_gets_one_line(meetings, speech, tmp_path):
    for paper, corpus in (("punctuation", meetings), ("summaries", speech), ("summaries", tmp_path / "none")):
        done = earmark_command("experiment", paper, corpus)
        assert done.returncode == 1 and done.stderr.count("\n") == 1 and corpus.name in done.stderr


def test_tuning_starts_each_method_from_its_parent():
    def score(method, parameters):
        return -abs(parameters.get("smoothing", 0) - 0.8) - abs(parameters.get("diversity", 0) - 0.4)

    assert tune(["dlm", "dlm-mmr", "lsa"], score) == {
        "dlm": {"smoothing": 0.8},
        "dlm-mmr": {"smoothing": 0.8, "diversity": 0.4},
    }


def test_the_interval_of_a_mean_is_the_textbook_one():
    sample = np.random.default_rng(1).normal(10, 2, 400)
    found, error = bootstrap(sample / 400, np.asarray), 1.96 * sample.std() / 20
    assert found == pytest.approx((sample.mean(), sample.mean() - error, sample.mean() + error), abs=0.03)


def test_the_three_formats():
    tables = [Table("Marks", "features", ["F, 95%", "SER"], {"W_P": [Estimate(54.46, 53, 56), 67.6]})]
    assert "| W_P | 54.5 [53.0, 56.0] | 67.6 |" in as_markdown(tables)
    assert r"features & F, 95\% & SER \\" in as_latex(tables) and r"W\_P & 54.5" in as_latex(tables)
    assert as_csv(tables).splitlines()[1:] == ['Marks,W_P,"F, 95%",54.46,53.00,56.00', "Marks,W_P,SER,67.60,,"]


def test_the_prosodic_features_as_a_table():
    done = earmark_command("prosody", EXAMPLES / "bulletin.json", "--audio", EXAMPLES / "bulletin.opus")
    rows = list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))
    assert list(rows[0])[5:] == [*TIMING_NAMES, *PROSODY_NAMES] and rows[0]["word"] == "Good"
    pauses = {mark: np.mean([float(row["pause"]) for row in rows if row["mark"] == mark]) for mark in ("none", "stop")}
    assert pauses["stop"] > pauses["none"] + 0.5


def test_a_method_has_its_tuned_defaults_unless_told_otherwise():
    summary = earmark.summarize(EXAMPLES / "bulletin.json", method="irm", neighbours=7, smoothing=None)
    assert (summary.settings.neighbours, summary.settings.feedback_clusters, summary.settings.smoothing) == (7, 1, 0.05)
