import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from recognition.recognizer_aids import quick_pass
from safetensors.numpy import load_file, save_file

from earmark._base import store
from earmark._base.hub import folder_of
from earmark.errors import ModelError, OptionError
from earmark.recognition import load_recognizer, recognize
from earmark.recognition.registry import source_of
from earmark.recognition.whisper import ctranslate_engine, loading
from earmark.recognition.whisper.tokenizer import read_tokenizer
from earmark.scoring.words import score_words

TINY = "openai/whisper-tiny"


@pytest.fixture(scope="module")
def converted():
    """As faster-whisper's models come."""
    return store.prepared(TINY, loading.CTRANSLATE)


@pytest.fixture
def folder(tmp_path):
    """The model's settings, without its weights."""
    for name in ("config.json", "generation_config.json", "tokenizer.json"):
        shutil.copyfile(folder_of(TINY) / name, tmp_path / name)
    return tmp_path


def in_new_process(code, **variables):
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()} | variables
    code = f"from earmark.recognition import load_recognizer\n{code}"
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=120)


def test_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "base").mkdir()
    assert [source_of(name) for name in ("Base", "me/mine", "./base")] == [
        "openai/whisper-base",
        "me/mine",
        tmp_path / "base",
    ]
    for name in ("huge", "", "../gone", "/no/such/folder"):
        with pytest.raises(OptionError, match="not a folder, a hub name"):
            source_of(name)
    assert load_recognizer("tiny") is load_recognizer(TINY)


def test_the_two_engines_agree(converted, opening, recorded):
    ours, theirs = (recognize(recorded(opening), model=model) for model in ("tiny", converted))
    assert theirs.language == "en"
    assert score_words(theirs.words, ours.words).errors <= 1
    times = {word.text: word.start for word in ours.words}
    assert np.median([abs(word.start - times.get(word.text, 0)) for word in theirs.words]) < 0.05


def test_a_gpu_that_fails_gives_way_to_the_cpu(converted, monkeypatch, caplog):
    if loading._has_gpu():
        pytest.skip("this machine's works")
    monkeypatch.setattr(loading, "_has_gpu", lambda: True)
    assert isinstance(loading.load_whisper(TINY).engine, loading.OnnxEngine)
    assert "GPU cannot be used" in caplog.text


def test_a_fine_tuned_model_in_shards_of_bfloat16(folder, opening):
    weights = [(k, v.astype(ml_dtypes.bfloat16)) for k, v in load_file(folder_of(TINY) / "model.safetensors").items()]
    (folder / "generation_config.json").unlink()
    save_file(dict(weights[::2]), folder / "model-00001-of-00002.safetensors")
    with pytest.raises(ModelError, match=r"lacks model\.safetensors"):
        load_recognizer(folder)
    save_file(dict(weights[1::2]), folder / "model-00002-of-00002.safetensors")
    assert quick_pass(load_recognizer(folder), opening).text.startswith("Good evening")


@pytest.mark.parametrize(("name", "message"), [("model.safetensors", "is damaged"), ("model.bin", "cannot load")])
def test_damaged_weights_are_reported_and_leave_nothing(folder, name, message):
    (folder / name).write_bytes(b"cut short")
    with pytest.raises(ModelError, match=message):
        load_recognizer(folder)
    assert not [path for path in (store.cache_folder() / "whisper").glob(f"{store.name_of(folder)}*") if path.is_dir()]


def test_another_kind_of_model(folder):
    (folder / "config.json").write_text(json.dumps({"model_type": "bert"}))
    (folder / "model.safetensors").touch()
    with pytest.raises(ModelError, match="'bert', not Whisper"):
        load_recognizer(folder)


def test_the_cache_is_made_once_and_mended(tmp_path, monkeypatch, caplog):
    writes = []
    monkeypatch.setenv("EARMARK_CACHE", str(tmp_path))
    conversion = store.Conversion("test", "1", lambda _, part: writes.append((part / "weights").write_text("good")))
    with ThreadPoolExecutor(3) as pool:
        [made] = set(pool.map(store.prepared, [TINY] * 3, [conversion] * 3))
    assert len(writes) == 1
    (made / "weights").write_text("goad")
    assert (store.prepared(TINY, conversion) / "weights").read_text() == "good"
    assert "damaged" in caplog.text
    assert store.prepared(TINY, conversion._replace(layout="2")) != made
    monkeypatch.setenv("EARMARK_CACHE", str(made / "weights"))
    with pytest.raises(ModelError, match="set EARMARK_CACHE"):
        store.prepared(TINY, conversion)


def test_a_model_on_the_disk_needs_no_network(tmp_path, site):
    folder_of(TINY)
    done = in_new_process("load_recognizer('tiny')", HF_ENDPOINT=site[0], EARMARK_CACHE=str(tmp_path))
    assert (done.returncode, done.stderr, site[1]) == (0, "", [])


@pytest.mark.parametrize("form", ["vocab.json", "vocabulary.json"])
def test_a_fine_tuned_model_without_tokenizer_json(folder, converted, opening, form):
    expected = read_tokenizer(folder)
    (folder / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match=r"lacks tokenizer\.json"):
        load_recognizer(folder)
    if form == "vocab.json":
        added = {token.content: index for index, token in expected.get_added_tokens_decoder().items()}
        (folder / "vocab.json").write_text(json.dumps(expected.get_vocab(with_added_tokens=False)))
        (folder / "added_tokens.json").write_text(json.dumps(added))
        (folder / "model.safetensors").symlink_to(folder_of(TINY) / "model.safetensors")
    else:
        for name in ("vocabulary.json", "model.bin", "config.json"):
            shutil.copyfile(converted / name, folder / name)
    text = " Marleau Bay's ação, 我们 3.5"
    assert read_tokenizer(folder).encode(text).ids == expected.encode(text, add_special_tokens=False).ids
    assert quick_pass(load_recognizer(folder), opening).text.startswith("Good evening")


def test_ctranslate_writes_as_many_tokens_as_onnx(converted, opening, monkeypatch):
    monkeypatch.setattr(ctranslate_engine, "MAX_TEXT", 20)
    whisper = load_recognizer(converted)
    [decoded] = whisper.engine.decode([whisper.engine.encode(opening)], whisper.vocabulary.prompt("en"))
    assert len(decoded.tokens) == 20
