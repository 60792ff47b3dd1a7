from dataclasses import replace

import pytest
from factories import timed, transcript_of
from formats.reading_aids import read

from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import make_subtitles
from earmark.subtitles.live import CueStream
from earmark.transcript import Span, join_words

TALK = timed([("Welcome back.", 6, 8, "Ana"), ("Thank you.", 10, 12, "S2"), ("Shall we start?", 14, 16, "Ana")])


def texts(transcript, **options):
    subtitles = make_subtitles(transcript, SubtitleSettings(**options))
    assert subtitles.faults == ()
    return ["|".join(map(join_words, cue.lines)) for cue in subtitles.cues]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["Welcome back.", "Thank you.", "Shall we start?"]),
        ({"sdh": True}, ["[jingle]", "[Ana] Welcome back.", "Thank you.", "[Ana] Shall we start?", "[music]"]),
        ({"sdh": True, "style": "bbc"}, ["JINGLE", "ANA: Welcome back.", "Thank you.", "Shall we start?", "MUSIC"]),
    ],
)
def test_named_speakers_are_labelled_and_music_is_captioned(options, expected):
    assert texts(replace(TALK, jingles=(Span(0, 5.9, "sting"), Span(15, 40, "music"))), **options) == expected


def test_a_caption_is_in_the_language_and_needs_room():
    jingles = (Span(0, 4, "music"), Span(6, 8, "music"))
    assert texts(replace(TALK, language="pt", jingles=jingles), sdh=True)[:3:2] == ["[música]", "Thank you."]


def test_a_doubted_speaker_is_not_named():
    assert texts(replace(TALK, doubts=(Span(13, 17, "speaker"),)), sdh=True)[-1] == "Shall we start?"


def test_unsure_words_are_not_aired_and_leave_a_sign_in_their_sentence(caplog):
    transcript = transcript_of("He is not guilty of fraud. Mumble mumble. That is all.", step=0.5)
    transcript = replace(transcript, doubts=(Span(1, 1.5, "unsure"), Span(3, 4, "unsure")))
    assert texts(transcript) == ["He is […] guilty of fraud.", "That is all."]
    assert make_subtitles(transcript, SubtitleSettings()).left_out == transcript.doubts
    assert "unsure of" in caplog.text
    assert " ".join(texts(transcript, keep_suspect=True)) == transcript.text


def test_a_figure_is_shown_as_written_and_never_split():
    words = list(transcript_of("It um cost one point five million dollars in all.", step=0.5).words)
    words[1] = words[1]._replace(shown="")
    words[3:8] = [words[3]._replace(shown="$1.5 million"), *(w._replace(shown="", absorbed=True) for w in words[4:8])]
    lines = "|".join(texts(replace(TALK, words=tuple(words)), max_line_width=14)).split("|")
    assert " ".join(lines) == "It cost $1.5 million in all." and any("$1.5 million" in line for line in lines)


def test_markers_become_turns_and_sounds_stand_alone_in_a_file_and_a_stream():
    transcript = read(">> Did you see it? >> No. [thunder] Run!")
    assert [text.replace("|-", "|").lstrip("-") for text in texts(transcript)][-2:] == ["[thunder]", "Run!"]
    stream = CueStream("en")
    cues = [cue for word in transcript.words for cue in stream.feed([word])] + stream.flush()
    assert [join_words(line) for cue in cues for line in cue.lines] == ["Did you see it?", "No.", "[thunder]", "Run!"]


def test_a_files_own_labels_are_named_again_when_it_is_cut_afresh(caplog):
    texts = ["ANA: Hello there.", "RUI: Good morning.", "ANA: How are you?"]
    cues = "".join(f"{i}\n00:00:0{3 * i},000 --> 00:00:0{3 * i + 2},000\n{text}\n\n" for i, text in enumerate(texts))
    transcript = read(cues)
    shown = make_subtitles(transcript, SubtitleSettings(sdh=True)).render()
    assert "[ANA] Hello there." in shown
    assert "[RUI] Good morning." in shown
    assert not caplog.text
    make_subtitles(transcript, SubtitleSettings())
    assert "name labels become speakers" in caplog.text
