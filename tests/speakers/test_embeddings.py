from pathlib import Path

import kaldi_native_fbank
import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file, save_file

from earmark.audio.decoding import RATE
from earmark.audio.tdnn import Network
from earmark.errors import ModelError
from earmark.speakers import embeddings
from earmark.speakers.diarization import choose_diarizer, label_speakers
from earmark.speakers.tracker import SpeakerTracker
from earmark.speakers.voices import share_states
from earmark.speakers.wespeaker import filter_banks
from earmark.training.speaker.projection import Segments, fit_projection, segment_means
from earmark.training.speaker.scenes import scenes


def onnx_model(path, nodes, shape):
    entry = helper.make_tensor_value_info("feats", TensorProto.FLOAT, shape)
    graph = helper.make_graph(nodes, "model", [entry], [helper.make_tensor_value_info("embs", TensorProto.FLOAT, None)])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=8)
    path.write_bytes(model.SerializeToString())
    return path


def test_filter_banks_are_kaldis(bulletin):
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither, options.frame_opts.window_type, options.mel_opts.num_bins = 0, "hamming", 80
    samples, reference = bulletin.samples(4, 5), kaldi_native_fbank.OnlineFbank(options)
    reference.accept_waveform(RATE, (samples * 32768).tolist())
    expected = [reference.get_frame(n) for n in range(reference.num_frames_ready)]
    np.testing.assert_allclose(filter_banks(samples, 80), expected, atol=0.01)


def test_a_users_model_tells_the_voices_apart(bulletin, speech, turns, words_in, tmp_path):
    # The embedding is how much neighbouring bands differ, which follows the spacing of a voice's harmonics.
    # Like a real model's, it is centred, so that its cosines mean something.
    steps = np.diff(np.eye(80, dtype=np.float32), 2)[:, :30]
    pieces = [filter_banks(voice[at * RATE :][: RATE * 3 // 2], 80) for voice in speech for at in range(10)]
    centre = np.mean([np.abs((piece - piece.mean(axis=0)) @ steps) for piece in pieces], axis=(0, 1))
    nodes = [
        helper.make_node("Constant", [], ["steps"], value=numpy_helper.from_array(steps)),
        helper.make_node("Constant", [], ["centre"], value=numpy_helper.from_array(centre)),
        helper.make_node("MatMul", ["feats", "steps"], ["ripple"]),
        helper.make_node("Abs", ["ripple"], ["depth"]),
        helper.make_node("ReduceMean", ["depth"], ["mean"], axes=[1], keepdims=0),
        helper.make_node("Sub", ["mean", "centre"], ["embs"]),
    ]
    model = onnx_model(tmp_path / "model.onnx", nodes, ["B", "T", 80])
    truth = words_in(turns)
    result = label_speakers(truth, bulletin, speakers=2, speaker_model=model).with_names({"S1": "Anna", "S2": "Tom"})
    assert np.mean([a.speaker == b.speaker for a, b in zip(result.words, truth.words, strict=True)]) > 0.9


def test_a_model_that_hears_no_difference_gives_one_speaker(bulletin, turns, words_in, tmp_path):
    nodes = [
        helper.make_node("Sub", ["feats", "feats"], ["zero"]),
        helper.make_node("ReduceMean", ["zero"], ["embs"], axes=[1], keepdims=0),
    ]
    model = onnx_model(tmp_path / "model.onnx", nodes, ["B", "T", 80])
    assert label_speakers(words_in(turns), bulletin, speaker_model=model).speakers == ["S1"]
    tracker = SpeakerTracker(speaker_model=model)
    tracker.feed(bulletin.samples(0, 30))
    assert tracker.speaker_at(5, 10) == tracker.speaker_at(20, 25) == "S1"


def test_unusable_models_are_refused_in_one_line(bulletin, tmp_path):
    (tmp_path / "text.onnx").write_text("not a model")
    onnx_model(tmp_path / "frames.onnx", [helper.make_node("Relu", ["feats"], ["embs"])], ["B", "T", 80])
    onnx_model(tmp_path / "waves.onnx", [helper.make_node("Relu", ["feats"], ["embs"])], ["B", "N"])
    for name in ("text.onnx", "frames.onnx", "waves.onnx", "missing.onnx", ""):
        with pytest.raises(ModelError, match=f"^.*{name} is not a.*$"):
            choose_diarizer(bulletin, speaker_model=tmp_path / name)


@pytest.mark.parametrize(("downloaded", "name"), [(True, None), (False, "parakeet"), (False, None), (True, "light")])
def test_parakeet_serves_if_it_is_downloaded_or_named(monkeypatch, downloaded, name):
    monkeypatch.setattr(embeddings, "is_at_hand", lambda _: downloaded)
    expected = (
        embeddings.ParakeetEmbedder if name == "parakeet" or (downloaded and not name) else embeddings.LightEmbedder
    )
    assert isinstance(embeddings.choose_embedder(name and Path(name)), expected)


def test_the_recognisers_states_are_used_and_tell_it_where_the_voice_changes(record, words_in, monkeypatch):
    # 0      8      16     24
    # |--A---|--B---|--A---|    The recogniser has encoded the first 16 s.
    head = load_file(embeddings.PARAKEET_HEAD)
    first, second = head["mean"] + np.linalg.pinv(np.hstack([head["matrix"], head["context"]]))[:2]
    encoded = []

    def encode(samples):
        encoded.append(len(samples) / RATE)
        return np.tile(first, (len(samples) // embeddings.FRAME_SAMPLES, 1))

    monkeypatch.setattr(embeddings, "parakeet_states", encode)
    recording, truth = record(np.zeros(24 * RATE)), words_in([(0, 8, "S1"), (8, 16, "S2"), (16, 24, "S1")])
    take = share_states(recording)
    changes = take(np.arange(0.05, 16, 0.1), np.repeat([first, second], 80, axis=0))
    assert changes == [pytest.approx(8, abs=0.2)]
    take(np.arange(16.05, 20, 0.1), np.tile(second, (40, 1)))  # too short to be trusted
    assert label_speakers(truth, recording, speaker_model="parakeet").words == truth.words
    assert encoded == [pytest.approx(8, abs=0.1)]


def strongest_axis(rows, speakers, languages):
    """Of the projection's first direction, which must lie along it."""
    [direction] = fit_projection(Segments(rows, speakers, np.arange(len(rows)) // 2), languages, 1, 1.0)["matrix"].T
    assert np.abs(direction).max() > 0.99 * np.linalg.norm(direction)
    return np.abs(direction).argmax()


def test_the_projection_finds_what_tells_speakers_apart():
    rng, speakers = np.random.default_rng(0), np.repeat(np.arange(200), 10)
    segments = 5 + rng.normal(size=(2000, 6)) * [1, 30, 1, 1, 1, 1]
    segments[:, 3] += 3 * rng.normal(size=200)[speakers]
    assert strongest_axis(segments, speakers, ["en"] * 200) == 3


def test_the_projection_does_not_tell_speakers_by_their_language():
    rng, speakers, languages = np.random.default_rng(0), np.repeat(np.arange(200), 10), np.arange(200) % 20
    segments = rng.normal(size=(2000, 6))
    segments[:, 3] += 2 * rng.normal(size=200)[speakers]
    segments[:, 1] += 9 * rng.normal(size=20)[languages[speakers]]
    assert strongest_axis(segments, speakers, ["en"] * 200) == 1
    assert strongest_axis(segments, speakers, list(map(str, languages))) == 3


@pytest.mark.parametrize("shared", [True, False])
def test_scenes_say_who_speaks_when(shared):
    voices = [np.sin(2 * np.pi * hertz * np.arange(9 * RATE) / RATE) for hertz in (500, 1000, 2000)]

    def spectra(samples):
        return np.abs(np.fft.rfft(samples[: len(samples) // 1280 * 1280].reshape(-1, 1280)))[:, [40, 80, 160]]

    segments, speakers, _ = segment_means(scenes(np.random.default_rng(0), voices, shared=shared), spectra)
    assert set(speakers) == {0, 1, 2}
    assert (segments.argmax(axis=1) == speakers).all()


def test_weights_of_a_newer_format_are_refused(tmp_path):
    save_file(load_file(embeddings.LIGHT_NETWORK), tmp_path / "new", {"earmark": "2", "kind": "network"})
    with pytest.raises(ModelError, match="upgrade earmark"):
        Network(tmp_path / "new")


def test_numpy_runs_what_torch_trained(tmp_path):
    torch = pytest.importorskip("torch")
    from earmark.training.tdnn import Twin

    torch.manual_seed(0)
    twin, frames = Twin(8, 16, (1, 3), 24, 4), 2 + torch.randn(1, 60, 8)
    for _ in range(20):
        twin(frames)
    twin.eval().save(tmp_path / "model")
    rows = Network(tmp_path / "model")(frames[0].numpy())
    np.testing.assert_allclose(rows[twin.reach : -twin.reach], twin(frames)[0].detach(), atol=0.05)
