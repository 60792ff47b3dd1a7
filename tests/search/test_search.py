import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from factories import EXAMPLES, ROOT, earmark_command, sentences_of, timed
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark import formats
from earmark.errors import InputError, ModelError, OptionError, OutputError
from earmark.search import index_path, search
from earmark.search.hits import candidates
from earmark.search.index import Index
from earmark.wording import Glossary, reword

INTERVIEW = [
    (0, 3, "Ana Lima", "Why did the council close the footbridge?"),
    (3, 9, "Rui", "Closing it saved, uh, one point five million dollars in twenty twenty."),
    (9, 13, "Rui", "The children said nothing. Their parents bought three boats."),
    (13, 18, "Ana Lima", "Tell us about the U.S. market, up 25%."),
    (18, 22, "Rui", "A close vote kept the old footbridge open for the council."),
]
CUES = "1\n00:00:01,000 --> 00:00:03,000\nWe shall fight on\n\n2\n00:00:03,000 --> 00:00:05,000\nthe beaches tonight.\n"


def save(rows, path, language="en"):
    timed([(text, start, end, speaker) for start, end, speaker, text in rows], language).with_sentences().save(path)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EARMARK_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def archive(tmp_path):
    folder = tmp_path / "archive"
    (folder / "old").mkdir(parents=True)
    save(INTERVIEW, folder / "interview.json")
    (folder / "old" / "speech.srt").write_text(CUES)
    (folder / "pt.txt").write_text("As reuniões do governo não fizeram nada. Custou vinte mil euros.", "utf-8")
    (folder / "zh.txt").write_text("我們今年的預算削減了百分之五點二。其他都很好。", "utf-8")
    return folder


def starts(query, archive, **options):
    return [hit.start for hit in search(query, archive, **options)]


def test_an_old_hit_is_found_behind_many_passages_whose_words_lie_apart(tmp_path, monkeypatch):
    monkeypatch.setattr("earmark.search.hits.RANKED", 3)
    (tmp_path / "a.txt").write_text("The bridge over the river is closed.")
    for number in range(4):
        (tmp_path / f"b{number}.txt").write_text(
            f"We saw a bridge. It was day {number}. It rained. The shop is closed."
        )
    assert [hit.file.name for hit in search("bridge closed", tmp_path, limit=1, index=tmp_path / "i")] == ["a.txt"]


def test_a_deleted_files_sentences_leave_the_index(archive, tmp_path):
    search("boats", archive, index=tmp_path / "i")
    assert b"bought three boats" in (tmp_path / "i").read_bytes()
    (archive / "interview.json").unlink()
    assert not search("boats", archive, index=tmp_path / "i")
    assert b"bought three boats" not in (tmp_path / "i").read_bytes()


def test_a_hit_has_its_file_time_speaker_and_sentence(archive):
    [hit] = search("parents boat", archive)
    assert (hit.file, hit.start, hit.speaker) == (archive / "interview.json", 9, "Rui")
    assert hit.sentence == "Their parents bought three boats."
    assert [hit.sentence[start:end] for start, end in hit.matches] == ["parents", "boats"]
    assert formats.load_transcript(hit.file).words[hit.first].text == "Their"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("child says", "The children said nothing."),
        ("buy 3 boats", "Their parents"),
        ("$1.5 million", "Closing it"),
        ("1,500,000 dollars in 2020", "Closing it"),
        ("million", "Closing it"),
        ('"saved one point five million dollars"', "Closing it"),
        ("twenty five percent", "Tell us"),
        ("u s market", "Tell us"),
        ('"nothing their parents"', "The children said nothing. Their parents"),
        ("“fight on the beaches”", "We shall fight on the beaches"),
        ("reuniao fazer", "As reuniões"),
        ("20.000 euros", "Custou"),
        ("我们 预算", "我們今年"),
        ("削减预算", "我們今年"),
        ("5.2%", "我們今年"),
    ],
)
def test_one_thing_is_found_however_it_is_put(archive, query, found):
    assert [hit.sentence[: len(found)] for hit in search(query, archive)] == [found]


@pytest.mark.parametrize(
    "query", ['"closed the footbridge"', '"footbridge the close"', "council beaches", "1.6 million"]
)
def test_what_was_not_said_is_not_found(archive, query):
    assert search(query, archive) == []


def test_the_words_as_they_stand_come_first(archive):
    assert starts("close the footbridge", archive)[:2] == [0, 18]
    assert starts("closing", archive)[0] == 3


def test_a_speaker_is_named_in_part_and_in_any_case(archive):
    assert starts("footbridge", archive, speaker="ana") == [0]
    assert starts("footbridge", archive, speaker="Rui") == [18]
    assert starts("footbridge", archive, speaker="Ru") == []


def test_a_glossarys_spelling_and_what_was_heard_are_both_found(tmp_path):
    reword(sentences_of("Ask Monroe today."), glossary=Glossary.parse("Monro")).save(tmp_path / "a.json")
    assert [search(name, tmp_path / "a.json")[0].sentence for name in ("Monro", "Monroe")] == ["Ask Monro today."] * 2


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 280), st.integers(1, 20))
def test_any_phrase_is_found_once_wherever_passages_are_cut(tmp_path_factory, first, size):
    names = [f"w{chr(97 + at // 26)}{chr(97 + at % 26)}o" for at in range(300)]
    path = tmp_path_factory.getbasetemp() / "long.txt"
    path.write_text(" ".join(" ".join(names[at : at + 7]).capitalize() + "." for at in range(0, 300, 7)))
    [hit] = search('"' + " ".join(names[first : first + size]) + '"', path)
    assert hit.first <= first < first + size <= hit.stop
    assert hit.stop - hit.first < size + 14


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*'"*^:(){}-+.,|$%1 a好', "AND", "NEAR", "NOT "]), max_size=12).map("".join))
def test_a_query_is_never_taken_for_the_engines_syntax(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "short.txt"
    path.write_text("The ferry ran.")
    assert len(search(f"ferry {text}", path, speaker=text or None)) <= 1


def test_the_index_follows_files_as_they_come_change_and_go(archive, monkeypatch):
    assert search("zebra", archive) == []
    read = []
    load = formats.load_transcript
    monkeypatch.setattr(formats, "load_transcript", lambda path: read.append(path.name) or load(path))
    (archive / "new.txt").write_text("A zebra came.")
    assert len(search("zebra", archive)) == 1
    (archive / "new.txt").write_text("A giraffe came instead.")
    assert (len(search("zebra", archive)), len(search("giraffe", archive))) == (0, 1)
    (archive / "new.txt").unlink()
    assert (len(search("giraffe", archive)), len(search("beaches", archive))) == (0, 1)
    assert read == ["new.txt"] * 2


def test_several_outputs_of_a_recording_give_one_hit(archive):
    transcript = formats.load_transcript(archive / "interview.json")
    for name in ("interview.txt", "interview.en.srt", "interview.vtt", "interview.summary.md", "old/interview.srt"):
        transcript.save(archive / name)
    assert [hit.file.name for hit in search("parents", [archive, archive / "old"])] == ["interview.json"]
    corrected = archive / "interview.txt"
    corrected.write_text(corrected.read_text().replace("boats", "goats"))
    assert [hit.file.name for query in ("goats", "parents") for hit in search(query, archive)] == [
        "interview.txt",
        "interview.json",
    ]


def test_a_sentence_of_one_word_is_found_in_any_output(archive):
    (archive / "interview.txt").write_text("Zebras!")
    assert [hit.file.name for hit in search("zebra", archive)] == ["interview.txt"]


def test_two_recordings_of_one_name_give_two(archive):
    save(
        [(9, 13, "Rui", "The children said nothing."), (13, 30, "Eva", "Rain fell all week in every town up north.")],
        archive / "old" / "interview.json",
    )
    assert len(search("children", archive)) == 2


def test_a_bad_file_gets_one_notice_and_stops_nothing(archive, caplog):
    (archive / "broken.json").write_text('{"segments": [')
    assert [len(search("beaches", archive)) for _ in range(2)] == [1, 1]
    [notice] = caplog.messages
    assert "broken.json" in notice


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname == "Darwin", reason="other systems refuse such a name")
def test_a_name_that_is_not_unicode(archive):
    path = archive / os.fsdecode(b"caf\xe9.txt")
    path.write_text("A zebra came.")
    assert [hit.file for hit in search("zebra", archive)] == [path]


def test_a_damaged_index_is_made_again(archive):
    search("beaches", archive)
    index_path(archive).write_bytes(b"not a database" * 100)
    assert len(search("beaches", archive)) == 1


def test_a_given_index_overwrites_nothing_else(archive, tmp_path):
    other = tmp_path / "mine.db"
    with closing(sqlite3.connect(other)) as database:
        database.execute("CREATE TABLE notes (text)")
    before = other.read_bytes(), (archive / "pt.txt").read_bytes()
    with pytest.raises(OutputError, match="is not a search index"):
        search("beaches", archive, index=other)
    with pytest.raises(ModelError, match="cannot use the index"):
        search("beaches", archive, index=archive / "pt.txt")
    assert (other.read_bytes(), (archive / "pt.txt").read_bytes()) == before


def test_a_stored_index_opens_and_a_newer_one_is_refused(tmp_path):
    path = shutil.copy(ROOT / "tests" / "stored" / "search-1.sqlite", tmp_path / "index.sqlite")
    with Index(path) as index:
        [found] = candidates(index, tmp_path, "ferries running", "Tom", 5)
    assert (found.hit.file.name, round(found.hit.start)) == ("bulletin.json", 33)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ModelError, match="format 99"):
        search("ferry", EXAMPLES, index=path)


@pytest.mark.parametrize(
    ("query", "place", "error"),
    [("?!", ".", OptionError), ("a" * 501, ".", OptionError), ("ferry", "missing", InputError)],
)
def test_bad_input_is_refused(archive, query, place, error):
    with pytest.raises(error):
        search(query, archive / place)


def test_the_command_gives_lines_or_json(archive):
    line = earmark_command("search", "beaches", archive).stdout
    assert line == f"{archive / 'old' / 'speech.srt'} [0:00:01] We shall fight on the beaches tonight.\n"
    [hit] = json.loads(earmark_command("search", "footbridge", archive, "--speaker", "Rui", "-f", "json").stdout)
    assert (hit["start"], hit["speaker"], hit["file"]) == (18, "Rui", str(archive / "interview.json"))


@pytest.mark.parametrize(
    ("language", "said", "query"),
    [("en", "It cost four million pounds.", "£4 million"), ("pt", "Custou vinte mil dólares.", "US$ 20.000")],
)
def test_a_currency_is_found_by_its_sign(tmp_path, language, said, query):
    save([(0, 3, "Rui", said)], tmp_path / "talk.json", language)
    assert [hit.sentence for hit in search(query, tmp_path / "talk.json")] == [said]
