import pytest
from formats.reading_aids import read, times

from earmark.formats import render_transcript

CREDIT = "Thanks for watching, and see you next time!"


def tags(text):
    """A letter for each word: sound, music, turn, or a dot for speech."""
    return "".join((word.tag or ".")[0] for word in read(text).words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Music] hello [Aplausos]", "m.s"),
        ("[音乐]你好（笑）", "mm..s"),
        ("so [door slams shut] who", ".sss."),
        ("♪ row me over ♪ and then", "mmmmm.."),
        ("♪row me over♪", "mmm"),
        ("♪ row me over", "mmmm"),
        ("♪♪ welcome back", "m.."),
        ("Good night. ♪", "..m"),
        ("(upbeat music) hi (laughs) *sighs* {coughs} <inaudible>", "mm.ssss"),
        ("得了【金奖】【掌声】", "....ss"),
        ("(door slams)", "ss"),
        ("the alliance (NATO) met (see above) in 3 * 4 <b> [12] <unk>", "............."),
        ("(This is an aside.)", "...."),
        ("an [unclosed bracket", "..."),
        (">> did you see it >>no >>> next", "t....t.t."),
        ("yes [SPEAKER_TURN] no [BLANK_AUDIO]", ".t."),
        ("a > b", "..."),
    ],
)
def test_what_is_no_word(text, expected):
    assert tags(text) == expected


def test_a_turn_opens_a_paragraph_and_takes_no_time():
    transcript = read({"text": ">> ab >> cd", "start": 1, "end": 3})
    assert times(transcript) == [(">>", 1, 1), ("ab", 1, 2), (">>", 2, 2), ("cd", 2, 3)]
    assert render_transcript(transcript, "txt") == ">> ab\n\n>> cd\n"
    assert times(read(render_transcript(transcript, "ctm"))) == [("ab", 1, 2), ("cd", 2, 3)]


def test_a_turn_marker_moves_no_measured_time():
    words = [{"word": "hi", "start": 0, "end": 1}, {"word": ">>yo", "start": 2, "end": 3}]
    assert times(read(words)) == [("hi", 0, 1), (">>", 2, 2), ("yo", 2, 3)]


def among_real_ones(phrase, seconds):
    segments = []
    for i in range(6):
        segments.append({"text": phrase, "start": i * 40, "end": i * 40 + seconds})
        segments.append({"text": f"Line {i} is real.", "start": i * 40 + 31, "end": i * 40 + 33})
    return segments


@pytest.mark.parametrize("format", ["srt", "vtt", "ass", "ttml", "csv", "ctm", "textgrid", "txt", "md", "json"])
def test_a_repeated_sign_off_is_flagged_in_any_format(format):
    transcript = read(among_real_ones(CREDIT, 30))
    again = read(render_transcript(transcript, format))
    assert " ".join(word.written for word in again.words if word.suspect) == " ".join([CREDIT] * 6)


@pytest.mark.parametrize(
    ("phrase", "seconds", "flagged"),
    [("Thank you.", 30, 12), ("Thank you.", 1, 0), ("[Music]", 30, 0), ("谢谢观看", 2, 24)],
)
def test_any_phrase_that_fills_silence_again_and_again(phrase, seconds, flagged):
    assert sum(word.suspect for word in read(among_real_ones(phrase, seconds)).words) == flagged
