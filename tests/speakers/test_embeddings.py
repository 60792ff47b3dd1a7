import kaldi_native_fbank
import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file, save_file

from earmark.audio.decoding import RATE
from earmark.audio.tdnn import Network
from earmark.errors import ModelError
from earmark.speakers import embeddings
from earmark.speakers.diarization import SpeakerTracker, choose_diarizer, label_speakers
from earmark.speakers.wespeaker import filter_banks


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


def test_a_users_model_tells_the_voices_apart(bulletin, turns, words_in, tmp_path):
    # The embedding is how much neighbouring bands differ, which follows the spacing of a voice's harmonics.
    steps = numpy_helper.from_array(np.diff(np.eye(80, dtype=np.float32), 2)[:, :30])
    nodes = [
        helper.make_node("Constant", [], ["steps"], value=steps),
        helper.make_node("MatMul", ["feats", "steps"], ["ripple"]),
        helper.make_node("Abs", ["ripple"], ["depth"]),
        helper.make_node("ReduceMean", ["depth"], ["embs"], axes=[1], keepdims=0),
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


def test_weights_of_a_newer_format_are_refused(tmp_path):
    save_file(load_file(embeddings.SHIPPED), tmp_path / "new", {"earmark": "2", "kind": "network"})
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
