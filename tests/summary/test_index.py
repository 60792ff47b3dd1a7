import pytest
from factories import EXAMPLES, earmark_command, sentences_of

from earmark.errors import InputError, ModelError, OptionError, OutputError
from earmark.settings.summary import SummarySettings
from earmark.summary import make_summary
from earmark.summary.collection.archive import index_folder
from earmark.summary.collection.index import Collection, build_index
from earmark.summary.document import Document


@pytest.fixture
def archive(tmp_path):
    folder = tmp_path / "archive"
    (folder / "2031").mkdir(parents=True)
    (folder / "a.txt").write_text("The ferry and the footbridge are in the harbour, and it is free.", "utf-16")
    (folder / "2031/b.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\n<i>The repairs begin in March.</i>\n")
    (folder / "broken.json").write_text('{"other": 1}')
    (folder / ".hidden.txt").write_text("Volcano")
    (folder / "jingle.opus").write_bytes((EXAMPLES / "jingle.opus").read_bytes())
    return folder


def test_the_command_indexes_what_it_can_read_for_summarize(archive):
    done = earmark_command("index", archive)
    assert done.returncode == 0
    assert "2 passages" in done.stderr
    assert "broken.json" in done.stderr
    assert Collection(archive).arrays["totals"].sum() == 7
    options = "--method", "rm+irm+prior", "--collection", f"{archive}.index", "--sentences", 3, "--neighbours", 2
    assert earmark_command("summarize", EXAMPLES / "bulletin.txt", *options, "-f", "txt").stdout.count("\n") == 3


@pytest.mark.parametrize("method", ["rm", "smm", "smm+ismm+prior", "auto"])
def test_a_collection_that_shares_no_term_does_no_harm(meeting, method, tmp_path):
    build_index(["Volcanoes erupt."], "en", tmp_path / "index")
    summary = make_summary(meeting, SummarySettings(method=method, sentences=2, collection=tmp_path / "index"))
    assert [sentence.index for sentence in summary.sentences] == [2, 4]


@pytest.mark.parametrize(
    ("code", "text"),
    [("en", "The Council's ferries—two of them—cost $1,200.50."), ("zh", "會議討論 iPhone 的電池，結果很好。")],
)
def test_an_index_and_a_transcript_have_the_same_terms(code, text, tmp_path):
    build_index([text], code, tmp_path / "index")
    assert list(Collection(tmp_path / "index").arrays["hashes"]) == sorted(Document(sentences_of(text, code)).hashes)


def test_a_long_text_becomes_passages(tmp_path):
    assert build_index(["ferry " * 2500], "en", tmp_path / "index") == 3


def test_indexing_overwrites_only_an_index(archive, tmp_path):
    assert index_folder(archive, archive / "own") == index_folder(archive, archive / "own") == 2
    with pytest.raises(OutputError, match="not an index"):
        index_folder(archive, archive / "a.txt")
    (tmp_path / "empty").mkdir()
    for folder in ("empty", "missing"):
        with pytest.raises(InputError, match=folder):
            index_folder(tmp_path / folder, tmp_path / "index")


def test_a_wrong_index_is_refused(meeting, tmp_path):
    path = tmp_path / "index"
    build_index(["A ponte fecha."], "pt", path)
    with pytest.raises(OptionError, match="indexes pt"):
        make_summary(meeting, SummarySettings(collection=path))
    whole = path.read_bytes()
    newer = whole.replace(b'"earmark":"1"', b'"earmark":"2"')
    for content, message in ((newer, "newer"), (whole[:-3], "damaged"), (b"", "damaged"), (b"text " * 9, "damaged")):
        path.write_bytes(content)
        with pytest.raises(ModelError, match=message):
            make_summary(meeting, SummarySettings(collection=path))
    for wrong, message in ((tmp_path / "none", "cannot read"), (tmp_path, "no index yet")):
        with pytest.raises(ModelError, match=message):
            make_summary(meeting, SummarySettings(collection=wrong))
