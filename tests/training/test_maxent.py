"""`earmark train`, and the files that it writes."""

import json
import random
import shutil

import numpy as np
import pytest
from factories import EXAMPLES, earmark_command, timed, transcript_of

import earmark
from earmark.cli.train import train
from earmark.errors import InputError, ModelError, OptionError, OutputError
from earmark.languages.tokens import split_words
from earmark.punctuation.maxent.model import MaxentModel
from earmark.punctuation.maxent.punctuator import load_maxent, shipped_model
from earmark.training.maxent import tables as maxent_tables
from earmark.training.tagger import train_tagger
from earmark.transcript import Mark

NOUNS = "Hund Katze Vogel Bauer Lehrer Wagen".split()
WANTED = "Heute schläft ein Hund, weil es regnet. Wann kommt ein Vogel? Morgen kauft ein Bauer ein iPad."
BARE = " ".join(word.text.lower() for word in split_words(WANTED))


def german(count=400):
    chance = random.Random(0)
    forms = ("Heute schläft ein {}, weil es regnet.", "Wann kommt ein {}?", "Morgen kauft ein {} ein iPad.")
    return " ".join(chance.choice(forms).format(chance.choice(NOUNS)) for _ in range(count))


def punctuated(text, model, language="de"):
    return earmark.punctuate(transcript_of(text, language), punctuator=str(model)).text


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("german")
    (folder / "text.txt").write_bytes(german().encode("utf-16"))
    done = earmark_command("train", folder / "text.txt", "-o", folder / "model", "-l", "de-AT")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return folder / "model"


def test_a_new_language_is_learnt_from_text(model):
    assert load_maxent(model).languages == ["de"]
    assert punctuated(BARE, model) == WANTED


def test_a_new_language_borrows_timing_and_prosody(model):
    curves, english = MaxentModel.load(model).curves, shipped_model("en").curves
    for name in ("marks.timing", "marks.prosody", "questions.prosody"):
        assert (curves[name].weights == english[name].weights).all()


def test_training_is_repeatable(model, tmp_path):
    train(model.parent / "text.txt", output=tmp_path, language="de")
    with np.load(model / "weights.npz") as first, np.load(tmp_path / "weights.npz") as second:
        assert all((first[name] == second[name]).all() for name in first)


def test_a_recognisers_words_with_their_reference(tmp_path):
    for folder in ("heard", "said"):
        (tmp_path / folder).mkdir()
    (tmp_path / "said/talk.txt").write_text(german(), encoding="utf-8")
    lines = (
        f"talk 1 {0.3 * i:.1f} 0.3 {word.text.lower()}\n" for i, word in enumerate(split_words(german())) if i % 41
    )
    (tmp_path / "heard/talk.ctm").write_text("".join(lines), encoding="utf-8")
    with pytest.raises(InputError, match="give --reference"):
        train(tmp_path / "heard", output=tmp_path / "model", language="de")
    train(tmp_path / "heard", output=tmp_path / "model", language="de", reference=tmp_path / "said")
    assert punctuated(BARE, tmp_path / "model") == WANTED
    with pytest.raises(InputError, match="share few words"):
        train(tmp_path / "heard/talk.ctm", output=tmp_path / "model", reference=EXAMPLES / "bulletin.txt")


def test_timing_is_learnt_from_timed_transcripts(tmp_path):
    """These speakers pause for a second at commas only, and their words tell nothing."""
    chance, rows, now = random.Random(1), [], 0.0
    for _ in range(15_000):
        mark = chance.choices(["", ",", "."], [8, 1, 1])[0]
        rows.append((chance.choice(["ba", "da", "ga"]) + mark, now, now + 0.25))
        now += 1.25 if mark == "," else 0.25
    transcript = timed(rows, "xx")
    transcript.save(tmp_path / "talk.json")
    train(tmp_path / "talk.json", output=tmp_path / "model")
    words = transcript.words[:200]
    marks = load_maxent(tmp_path / "model").score(words, "xx").marks[:-1].argmax(1)
    assert np.mean((marks == Mark.COMMA) == [word.mark == "," for word in words[:-1]]) > 0.98


def test_a_recording_beside_its_transcript_teaches_prosody(tmp_path, caplog):
    for copy in "abc":
        earmark.load(EXAMPLES / "bulletin.json").save(tmp_path / f"{copy}.ctm")
        shutil.copy(EXAMPLES / "bulletin.opus", tmp_path / f"{copy}.opus")
    shutil.copy(EXAMPLES / "jingle.opus", tmp_path)
    train(tmp_path, output=tmp_path / "model", fresh=True)
    ours, theirs = (
        m.curves["marks.prosody"].weights for m in (MaxentModel.load(tmp_path / "model"), shipped_model("en"))
    )
    assert 0 < np.abs(ours - theirs).max() < 0.5
    assert "jingle.opus: left out" in caplog.text


def test_a_known_language_goes_on_from_the_shipped_model(tmp_path):
    chance = random.Random(2)
    starts = ("We sent it to", "They work at", "It came from", "We like", "You asked")
    ends = (" today.", ".", " with the FloTron.", " and it was fine.")
    (tmp_path / "a.txt").write_text(" ".join(f"{chance.choice(starts)} Quill{chance.choice(ends)}" for _ in range(80)))
    train(tmp_path / "a.txt", output=tmp_path / "model")
    text = "did you see lisbon on monday we sent the flotron to quill"
    assert punctuated(text, tmp_path / "model", "en") == "Did you see Lisbon on Monday? We sent the FloTron to Quill."


def test_a_recipe(tmp_path, monkeypatch):
    monkeypatch.setitem(maxent_tables.SHAPES, "marks", maxent_tables.SHAPES["marks"]._replace(slots=300))
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": german()}))
    (tmp_path / "r.toml").write_text(
        'language = "de"\nleanings = {comma = 0}\ncorpora = [{path = "a.jsonl", held_out = 0}]'
    )
    train(recipe=tmp_path / "r.toml", output=tmp_path / "model")
    trained = MaxentModel.load(tmp_path / "model")
    assert (trained.leanings["comma"], len(trained.tables["marks"].to_slots()[0])) == (0, 300)
    assert punctuated(BARE, tmp_path / "model") == WANTED


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("language =", "not a recipe"),
        ('language = "de"', "lacks corpora"),
        ('language = "de"\ncorpora = ["a"]', "should be a table"),
        ('language = "de"\ncorpora = [{path = "a", wieght = 1}]', "'wieght'"),
        ('language = "de"\ncorpora = [{path = "a", weight = nan}]', "weight must be"),
        ('language = "de"\ncorpora = [{path = "a"}]', "is --data right"),
    ],
)
def test_a_bad_recipe(tmp_path, recipe, message):
    (tmp_path / "r.toml").write_text(recipe)
    with pytest.raises(InputError, match=message):
        train(recipe=tmp_path / "r.toml", output=tmp_path / "model")


def test_refusals_leave_nothing_behind(tmp_path):
    text, output = tmp_path / "a.txt", tmp_path / "model"
    text.write_text("Too short. Far too short.")
    for error, message, inputs, options in [
        (InputError, "at least 20 sentences", [text], {}),
        (InputError, "does not exist", [tmp_path / "b.txt"], {}),
        (OptionError, "either the texts", [], {}),
        (OptionError, "--minutes has no use", [text], {"minutes": 1}),
        (OptionError, "single transcript", [text, EXAMPLES / "bulletin.json"], {"audio": EXAMPLES / "bulletin.opus"}),
        (OutputError, "not a folder", [text], {"output": text / "model"}),
        (OutputError, "holds other files", [text], {"output": tmp_path}),
    ]:
        with pytest.raises(error, match=message):
            train(*inputs, **{"output": output} | options)
    assert list(tmp_path.iterdir()) == [text]


def test_two_languages_are_not_mixed_unasked(tmp_path):
    (tmp_path / "a.txt").write_text("We are in the house and it is warm. " * 40)
    (tmp_path / "b.txt").write_text("我们在家里。" * 80, encoding="utf-8")
    with pytest.raises(InputError, match=r"in en and .* in zh"):
        train(tmp_path, output=tmp_path / "model")


def edit_settings(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def edit_arrays(folder, name, array):
    with np.load(folder / "weights.npz") as stored:
        arrays = dict(stored)
    np.savez(folder / "weights.npz", **arrays | {name: array})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: edit_settings(folder, earmark=3), "newer format"),
        (lambda folder: edit_settings(folder, templates={"marks": ["q9"]}), "damaged"),
        (lambda folder: edit_settings(folder, tables=[]), "damaged"),
        (lambda folder: edit_settings(folder, leanings={}), "damaged"),
        (lambda folder: edit_arrays(folder, "marks.rows", np.zeros((1, 2), np.int8)), "damaged"),
        (lambda folder: edit_arrays(folder, "marks.rows", np.array([{}], object)), "allow_pickle"),
        (lambda folder: (folder / "weights.npz").write_bytes(b"PK"), "damaged"),
        (lambda folder: (folder / "spellings.txt").unlink(), "cannot read .*spellings.txt"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(model, tmp_path, damage, message):
    damage(shutil.copytree(model, tmp_path / "copy"))
    with pytest.raises(ModelError, match=message):
        load_maxent(tmp_path / "copy")


def test_a_tagger_learns_from_context():
    from earmark.linear.tagger import TAGS, TEMPLATES, tagger_columns

    keys, tags = "we book the book".split(), "PRON VERB DET NOUN".split()
    found = train_tagger(keys * 50, tags * 50).logits(tagger_columns(keys), TEMPLATES).argmax(1)
    assert [TAGS[index] for index in found] == tags
