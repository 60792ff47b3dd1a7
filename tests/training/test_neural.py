"""The whole trainer on a toy base model: text in, a model that the runtime loads out."""

import json
import random
import shutil

import numpy as np
import pytest
import zstandard
from factories import ROOT, timed, transcript_of

import earmark
from earmark._base.runtime import open_session
from earmark.errors import ModelError
from earmark.punctuation.neural.pieces import Splitter
from earmark.punctuation.neural.punctuator import load_neural
from earmark.punctuation.neural.shipped import GRAPH
from earmark.punctuation.timing import TIMING_NAMES, timing_features

torch = pytest.importorskip("torch")

from safetensors.torch import save_file  # noqa: E402

from earmark.training.neural import fine_tuning  # noqa: E402
from earmark.training.neural.encoder import Encoder  # noqa: E402
from earmark.training.neural.export import export_encoder  # noqa: E402
from earmark.training.neural.heads import Examples, fit_head  # noqa: E402
from earmark.training.neural.quantization import observe  # noqa: E402
from earmark.training.neural.trainer import train_neural  # noqa: E402
from earmark.training.neural.warm_start import start_from  # noqa: E402
from earmark.training.neural.windows import TextSource  # noqa: E402

WORDS = "ship sails north over roger Oslo".split()
VOCABULARY = [(piece, -1.0) for piece in ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{word.lower()}" for word in WORDS)]]
WIDTH = 64


def radio_talk():
    """ "over" always takes a comma, "roger" a stop, and "Oslo" a capital."""
    return " ".join(w + {"over": ",", "roger": "."}.get(w, "") for w in random.Random(0).choices(WORDS, k=5000))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    torch.manual_seed(0)
    weights = {
        "embeddings.word_embeddings.weight": torch.randn(len(VOCABULARY), WIDTH),
        "embeddings.position_embeddings.weight": torch.randn(130, WIDTH) / 10,
        "embeddings.token_type_embeddings.weight": torch.randn(1, WIDTH) / 10,
    }
    shapes = {f"attention.self.{name}": (1, 1) for name in ("query", "key", "value")}
    shapes |= {"attention.output.dense": (1, 1), "intermediate.dense": (4, 1), "output.dense": (1, 4)}
    norms = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{number}" for number in range(4)):
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        for name, (rows, columns) in shapes.items():
            weights[f"{layer}.{name}.weight"] = torch.randn(rows * WIDTH, columns * WIDTH) / 20
            weights[f"{layer}.{name}.bias"] = torch.randn(rows * WIDTH) / 20
    for name in norms:
        weights |= {f"{name}.weight": torch.ones(WIDTH), f"{name}.bias": torch.zeros(WIDTH)}
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text("{}")
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": VOCABULARY}}))
    return folder


def encoder_of(base, hears=False):
    return Encoder(base / "model.safetensors", range(len(VOCABULARY)), hears)


@pytest.fixture
def steady_clock(monkeypatch):
    """Each step takes a second, however fast the machine."""
    ticks = iter(range(10**6))
    monkeypatch.setattr(fine_tuning, "monotonic", lambda: next(ticks))
    monkeypatch.setattr(fine_tuning, "PIECES_A_STEP", 256)
    monkeypatch.setattr(fine_tuning, "OUTPUT_RATE", 0.02)


def test_a_model_learns_a_new_language_and_a_damaged_one_is_named(base, tmp_path, monkeypatch, steady_clock):
    monkeypatch.setenv("EARMARK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "talk.txt").write_text(radio_talk())
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f'base = "{base}"\nlanguages = ["no"]\ntext = [{{ path = "talk.txt", share = 1 }}]\n')
    train_neural([], tmp_path / "model", language=None, recipe=recipe, data=None, minutes=1.5)
    result = earmark.punctuate(
        transcript_of("ship sails over north oslo roger ship north", "no"), punctuator=str(tmp_path / "model")
    )
    assert result.text == "Ship sails over, north Oslo roger. Ship north."

    broken = shutil.copytree(tmp_path / "model", tmp_path / "broken")
    (broken / GRAPH).write_bytes((broken / GRAPH).read_bytes()[:-50])
    with pytest.raises(ModelError, match="damaged"):
        load_neural(broken)


def test_training_goes_on_from_its_checkpoint(base, tmp_path, steady_clock):
    sources, checkpoint = [TextSource([radio_talk()], 1)], tmp_path / "checkpoint.pt"
    first, second = encoder_of(base), encoder_of(base)
    fine_tuning.fine_tune(first, Splitter(VOCABULARY), sources, 0.1, checkpoint)
    fine_tuning.fine_tune(second, Splitter(VOCABULARY), sources, 0.1, checkpoint)
    assert torch.equal(first.marks.weight, second.marks.weight)
    fine_tuning.fine_tune(second, Splitter(VOCABULARY), sources, 0.2, checkpoint)
    assert torch.load(checkpoint)["step"] == 12


@pytest.fixture
def exported(base, tmp_path):
    """An encoder that hears and is unlike its base, its inputs, and its graph in a model's folder."""
    torch.manual_seed(1)
    model, draw = encoder_of(base, hears=True), np.random.default_rng(0)
    for weights in (*model.hearing.parameters(), *model.layers[-1].parameters()):
        weights.data += torch.randn_like(weights) / 10
    ids, timing = draw.integers(0, len(VOCABULARY), (8, 100)), draw.random((8, 98, len(TIMING_NAMES)), np.float32)
    (tmp_path / GRAPH).write_bytes(zstandard.compress(graph := export_encoder(model, observe(model, [(ids, timing)]))))
    return model, {"ids": ids[:1, :40], "timing": timing[:1, :38]}, graph


def assert_alike(outputs, model, inputs):
    for made, wanted in zip(outputs, model(*map(torch.from_numpy, inputs.values())), strict=True):
        assert np.abs(made - wanted.detach().numpy()).mean() < 0.08 * wanted.std()


def test_the_exported_graph_computes_what_torch_does(exported):
    model, inputs, graph = exported
    assert_alike(open_session(graph).run(["marks", "cases"], inputs), model, inputs)


def test_training_can_start_from_a_finished_model(base, exported, tmp_path):
    model, inputs, _ = exported
    start_from(again := encoder_of(base, hears=True), tmp_path)
    assert_alike([part.detach().numpy() for part in again(*map(torch.from_numpy, inputs.values()))], model, inputs)
    del again.layers[-1]
    with pytest.raises(ModelError, match="not trained from this base"):
        start_from(again, tmp_path)


def test_an_encoder_learns_to_hear_what_the_text_does_not_show(base, tmp_path, monkeypatch, steady_clock):
    def spoken(texts, pauses):
        starts = np.cumsum([0, *(0.3 + 0.6 * pause for pause in pauses)]).tolist()
        return [[text + "." * pause, at, at + 0.3] for text, pause, at in zip(texts, pauses, starts, strict=False)]

    monkeypatch.setenv("EARMARK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(fine_tuning, "TIMING_RATE", 0.02)
    draw = random.Random(0)
    words = spoken(draw.choices(WORDS[:3], k=3000), [draw.random() < 0.2 for _ in range(3000)])
    (tmp_path / "talk.jsonl").write_text(json.dumps({"words": words}))
    (tmp_path / "talk.txt").write_text(radio_talk())
    (tmp_path / "recipe.toml").write_text(
        f'base = "{base}"\nlanguages = ["no"]\ntext = [{{ path = "talk.txt", share = 1 }}]\n'
        'timed = [{ path = "talk.jsonl", words = "words", share = 3 }]'
    )
    train_neural([], tmp_path / "model", language=None, recipe=tmp_path / "recipe.toml", data=None, minutes=1.5)
    said = timed([(text.rstrip("."), *times) for text, *times in spoken(WORDS[:3] * 3, [0, 0, 0, 1, 0, 0, 1, 0, 0])])
    marks = load_neural(tmp_path / "model").encoder.read(said.words, timing_features(said.words)).marks
    assert np.flatnonzero(marks.argmax(1)[:-1]).tolist() == [3, 6]
    assert json.loads((tmp_path / "model" / "model.json").read_text())["earmark"] == 2


def test_a_head_learns_what_the_text_does_not_show():
    pauses = np.random.default_rng(0).random((2000, 1), np.float32)
    wanted, unsure = np.where(pauses[:, 0] > 0.8, 2, 0), np.full((2000, 4), np.log(0.25), np.float32)
    head = fit_head([Examples(unsure, pauses, wanted, 0)], units=8, decay=0, steps=600)
    assert (head.corrected(unsure, pauses).argmax(1) == wanted).mean() > 0.95


def test_heads_can_be_fitted_again_on_a_finished_encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("EARMARK_CACHE", str(tmp_path / "cache"))
    start = ROOT / "tests" / "stored" / "neural-2"
    words = [[text + "." * (at % 4 == 3), at / 2, at / 2 + 0.3] for at, text in enumerate(WORDS[:3] * 40)]
    (tmp_path / "talk.jsonl").write_text(json.dumps({"words": words}))
    (tmp_path / "recipe.toml").write_text(
        f"start = '{start}'\nlanguages = ['no']\nspeech = [{{ path = 'talk.jsonl', words = 'words', weight = 1 }}]"
    )
    train_neural([], tmp_path / "model", language=None, recipe=tmp_path / "recipe.toml", data=None, minutes=1)
    before, after = load_neural(start), load_neural(tmp_path / "model")
    assert (tmp_path / "model" / GRAPH).read_bytes() == (start / GRAPH).read_bytes()
    assert not np.allclose(after.heads["timing"].output, before.heads["timing"].output)
    assert np.array_equal(after.heads["prosody"].output, before.heads["prosody"].output)  # not scaled down twice
