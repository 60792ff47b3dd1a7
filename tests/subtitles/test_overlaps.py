from dataclasses import replace

from factories import transcript_of

from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import make_subtitles
from earmark.transcript import Transcript, join_words

SPEECH = "The bridge will close in March, when the river is low, and it will stay shut until the new deck is on."


def talk(*turns):
    """From rows of (start, speaker, text), at 0.3 s a word. Each word's confidence is its start, to find it by."""
    words = [
        word._replace(start=word.start + start, end=word.end + start, confidence=word.start + start)
        for start, speaker, text in turns
        for word in transcript_of(text, step=0.3, speaker=speaker).words
    ]
    return Transcript(tuple(words), language="en")


def cut(transcript, **options):
    return make_subtitles(transcript, SubtitleSettings(**options))


def lines(subtitles):
    return [join_words(line).lstrip("-") for cue in subtitles.cues for line in cue.lines]


def delays(subtitles):
    return [cue.start - cue.lines[0][0].confidence for cue in subtitles.cues]


def test_a_speaker_gives_way_at_a_comma():
    # A: The bridge will close in March, when the river is low, and it ...
    # B:                 Which bridge?
    subtitles = cut(talk((0, "A", SPEECH), (1.0, "B", "Which bridge?")))
    assert lines(subtitles)[:2] == ["The bridge will close in March,", "Which bridge?"]
    assert max(delays(subtitles)) < 2


def test_a_sentence_that_is_nearly_over_is_finished_first():
    assert lines(cut(talk((0, "A", "We start work today."), (0.5, "B", "Very good.")))) == [
        "We start work today.",
        "Very good.",
    ]


def test_a_bare_backchannel_is_left_out_with_a_notice(caplog):
    subtitles = cut(talk((0, "A", SPEECH), (1.0, "B", "Mm-hmm."), (3.0, "C", "Yeah.")))
    assert " ".join(lines(subtitles)) == SPEECH
    assert [(span.start, span.label) for span in subtitles.left_out] == [(1, "overlap"), (3, "overlap")]
    assert "leave out 2 words that listeners said" in caplog.text


def test_an_answer_and_a_refusal_stay():
    assert "Yeah." in lines(cut(talk((0, "A", f"Is it shut? {SPEECH}"), (1.0, "B", "Yeah."))))
    assert "No." in lines(cut(talk((0, "A", SPEECH), (1.0, "B", "No."))))


def test_two_who_talk_on_and_on_are_both_shown_whole_and_in_time():
    transcript = talk((0, "A", " ".join([SPEECH] * 8)), (0.7, "B", " ".join([SPEECH] * 8)))
    by_time = replace(transcript, words=tuple(sorted(transcript.words, key=lambda word: word.start)))
    subtitles = cut(transcript)
    assert lines(cut(by_time)) == lines(subtitles)
    assert max(delays(subtitles)) < 2
    for speaker in "AB":
        shown = [w.text for cue in subtitles.cues for line in cue.lines for w in line if w.speaker == speaker]
        assert shown == [word.text for word in transcript.words if word.speaker == speaker]


def test_a_cue_that_must_wait_is_reported():
    subtitles = cut(talk(*((0.01 * at, name, "I object to that.") for at, name in enumerate("ABCDEFGHIJ"))))
    late = [number for number, delay in enumerate(delays(subtitles), 1) if delay > 2]
    assert late and [fault.number for fault in subtitles.faults if fault.rule == "late"] == late


def test_a_question_in_chinese_is_no_backchannel():
    speech = "大桥将在三月关闭，那时河水很低，新的桥面铺好之前都不会开放。"
    for reply, left_out in (("对。", 1), ("对？", 0)):
        assert len(cut(replace(talk((0, "A", speech), (1.0, "B", reply)), language="zh")).left_out) == left_out
