import json
from dataclasses import replace
from pathlib import Path

import pysubs2
import pytest
from factories import transcript_of
from formats.reading_aids import read, times
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.errors import InputError, OptionError
from earmark.formats import FORMATS, format_of, is_binary, load_transcript, render_transcript
from earmark.transcript import Segment, Span, Transcript, Word

SEEDED = settings(derandomize=True, deadline=None, max_examples=40)
AWKWARD = '<i>a</i> <b R&D &amp; --> {\\an8} {x} \\N a\\ "q" <v <00:01.000> 5>4 ação NOTE 12 it\'s ]]> yes, no. ;; #1'
TEXTS = st.lists(st.sampled_from(AWKWARD.split()), min_size=1, max_size=14).map(" ".join)
SECONDS = st.floats(0, 1e5)
SPANS = st.lists(st.builds(Span, SECONDS, SECONDS, st.text("ab", max_size=2)), max_size=2).map(tuple)
SHARES = st.none() | st.floats(0, 1)


@st.composite
def transcripts(draw):
    has_times = draw(st.booleans())
    words, segments = [], []
    for size in draw(st.lists(st.integers(0, 3), max_size=3)):
        bounds = (draw(SECONDS), draw(SECONDS)) if has_times else (None, None)
        segments.append(Segment(len(words), len(words) + size, *bounds, draw(st.sampled_from([None, "wh"]))))
        for _ in range(size):
            start, end = sorted([draw(SECONDS), draw(SECONDS)]) if has_times else (None, None)
            signs = st.sampled_from(["", ".", "?”", "—"])
            text = draw(st.sampled_from(["a", "Dr.", "Dr", "好", "...", "'tis", "x y"]))
            speaker = draw(st.sampled_from([None, "S1", "Ana Lima"]))
            flags = st.booleans()
            rest = (SHARES, st.sampled_from(["", "- ", "¿"]), flags, flags, SHARES, flags, SPANS)
            words.append(Word(text, draw(signs), start, end, speaker, *map(draw, rest)))
    audio = draw(st.sampled_from([None, Path("some where/talk.opus")]))
    return Transcript(tuple(words), tuple(segments), draw(st.sampled_from([None, "pt-PT"])), audio, draw(SPANS))


@settings(SEEDED, max_examples=100)
@given(transcripts())
def test_our_json_reads_back_to_the_same_transcript(transcript):
    assert read(render_transcript(transcript, "json")) == transcript


def test_our_json_is_whispers_layout():
    word = {"word": " Hi.", "start": 0, "end": 1, "speaker": "S1"}
    segment = {"id": 0, "start": 0, "end": 1, "speaker": "S1", "text": "Hi.", "words": [word]}
    document = json.loads(render_transcript(transcript_of("Hi.", step=1, speaker="S1"), "json"))
    assert document == {"earmark": 1, "language": "en", "text": "Hi.", "segments": [segment]}


@pytest.mark.parametrize(
    ("before", "after"), [('"text": "a cat", "words"', '"text": "a cap", "words"'), ('" cat"', '" cap"')]
)
def test_an_edit_to_our_json_counts_in_the_text_or_in_the_words(before, after):
    edited = render_transcript(transcript_of("a cat", step=1), "json").replace(before, after)
    assert times(read(edited)) == [("a", 0, 1), ("cap", 1, 2)]


@pytest.mark.parametrize("format", ["srt", "vtt", "ass", "ttml", "ctm", "textgrid"])
@SEEDED
@given(text=TEXTS, speaker=st.sampled_from([None, "S1"]))
def test_signs_stay_text(format, text, speaker):
    transcript = transcript_of(text, step=0.25, speaker=speaker)
    again = read(render_transcript(transcript, format))
    space = "" if format in ("ctm", "textgrid") else " "  # lists of words do not say where the spaces were
    assert (again.text.replace(" ", space), again.speakers) == (text.replace(" ", space), transcript.speakers)
    assert (again.words[0].start, again.words[-1].end) == (0, transcript.words[-1].end)


@pytest.mark.parametrize("format", ["vtt", "ass", "ttml", "textgrid"])
def test_a_name_stays_a_name(format):
    name = '<b>"R&D" --> x'
    assert read(render_transcript(transcript_of("hi", step=1, speaker=name), format)).speakers == [name]


@pytest.mark.parametrize("format", ["srt", "vtt", "ass", "ttml"])
def test_another_program_reads_our_subtitles(format):
    (cue,) = pysubs2.SSAFile.from_string(render_transcript(transcript_of("A ação, já.", step=1), format))
    assert (cue.start, cue.end, cue.plaintext) == (0, 3000, "A ação, já.")


@pytest.mark.parametrize("format", [name for name in FORMATS if not is_binary(name)])
def test_empty_transcripts(format):
    content = render_transcript(Transcript(), format)
    assert content == "" if format in ("txt", "md", "srt", "ctm", "rttm") else read(content).words == ()


def test_saving_goes_by_the_name(tmp_path):
    transcript = replace(transcript_of("Hi there.", step=1), language=None)
    transcript.save(tmp_path / "a.TextGrid")
    assert load_transcript(tmp_path / "a.TextGrid") == transcript
    assert format_of("a.summary.Markdown") == "md"
    with pytest.raises(OptionError, match=r"\.srt"):
        transcript.save(tmp_path / "a.pdf")
    with pytest.raises(InputError, match="srt needs times"):
        transcript_of("Hi.").save(tmp_path / "a.srt")
    assert [path.name for path in tmp_path.iterdir()] == ["a.TextGrid"]
