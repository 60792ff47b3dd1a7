"""Our Parakeet against that of `transformers`, on a small checkpoint with random weights."""

import numpy as np
import pytest
from recognition.recognizer_aids import quick_pass
from tokenizers import Tokenizer, models

from earmark._base import onnx_graph
from earmark.recognition import load_recognizer, recognize
from earmark.recognition.parakeet.features import log_mel, normalised

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
PIECES = ["<unk>", ",", ".", "?", *"abcdefghijklm", *(f"▁{letter}" for letter in "abcdefghijklmn"), "<blank>"]


@pytest.fixture(scope="module")
def reference():
    torch.manual_seed(0)
    encoder = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 7, "num_attention_heads": 4}
    encoder |= {"num_key_value_heads": 4, "num_mel_bins": 128, "subsampling_conv_channels": 16, "scale_input": False}
    sizes = {"vocab_size": len(PIECES), "blank_token_id": len(PIECES) - 1, "decoder_hidden_size": 32, "pad_token_id": 0}
    model = transformers.ParakeetForTDT(transformers.ParakeetTDTConfig(encoder_config=encoder, **sizes)).eval()
    for name, values in model.state_dict().items():  # fresh norms and biases would hide mistakes in folding them
        if name.endswith("running_var") or ("norm" in name and name.endswith("weight")):
            values.uniform_(0.6, 1.4)
        elif values.is_floating_point():
            values.normal_(0, 0.3 if values.ndim == 1 or "bias" in name else 1.2 / values[0].numel() ** 0.5)
    return model


def saved(model, folder):
    model.save_pretrained(folder)
    Tokenizer(models.BPE({piece: index for index, piece in enumerate(PIECES)}, [])).save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture(scope="module")
def ours(reference, tmp_path_factory):
    return load_recognizer(saved(reference, tmp_path_factory.mktemp("parakeet")))


@pytest.fixture(scope="module")
def unrounded(reference, tmp_path_factory):
    """The same graphs with products in floats, which must agree closely."""

    def linear(graph, value, weights, bias, by_row=True):
        return graph("Add", graph("MatMul", value, weights.T), bias)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(onnx_graph.Graph, "linear", linear)
        return load_recognizer(saved(reference, tmp_path_factory.mktemp("floats")))


def test_the_features(opening):
    expected = transformers.ParakeetFeatureExtractor(128)(opening, sampling_rate=16000, return_tensors="pt")
    ours = normalised(log_mel(opening))
    assert len(ours) == expected.attention_mask.sum()
    assert np.abs(ours - expected.input_features[0, : len(ours)].numpy()).max() < 0.01


@pytest.mark.parametrize("steps", [5, 333, 1000])
def test_the_encoder(reference, ours, unrounded, opening, steps):
    features = normalised(log_mel(opening))[:steps]
    with torch.no_grad():
        expected = reference.get_audio_features(torch.tensor(features)[None]).pooler_output[0].numpy()
    for model, tolerance in ((unrounded, 1e-4), (ours, 0.08)):
        found = model.engine.finish(model.engine.front(features))
        assert np.linalg.norm(found - expected) < tolerance * np.linalg.norm(expected)


def test_greedy_decoding(reference, unrounded, opening):
    windows = [normalised(log_mel(opening[first : first + size])) for first, size in ((0, 40000), (50000, 24000))]
    engine, blank = unrounded.engine, len(PIECES) - 1
    decoded = engine.decode([engine.finish(engine.front(features)) for features in windows])
    for features, found in zip(windows, decoded, strict=True):
        inputs = {"input_features": torch.tensor(features)[None], "attention_mask": torch.ones(1, len(features)).long()}
        expected = reference.generate(**inputs, decoder_start_token_id=blank, max_new_tokens=400).sequences[0].tolist()
        assert len(found.emissions) > 5
        assert [emission.token for emission in found.emissions] == [token for token in expected if token != blank]


def test_words_keep_what_was_heard_and_the_states_are_shared(ours, opening, recorded):
    seen = []
    found = recognize(recorded(opening), model=ours, language="en", on_states=lambda *both: seen.append(both) or [])
    assert found.marks_by == "parakeet"
    assert found.words
    assert all(len(word.heard.probabilities) == 3 and word.heard.mark == word.mark for word in found.words)
    times = np.concatenate([times for times, _ in seen])
    assert {states.shape == (len(times), 64) for times, states in seen} == {True}
    assert (times.min(), times.max()) == pytest.approx((0, len(opening) / 16000), abs=0.4)
    assert not quick_pass(ours, opening[:100]).words
