from factories import timed, transcript_of

from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import make_subtitles
from earmark.subtitles.live import CueStream
from earmark.transcript import join_words


def settled(transcript, **options):
    """Each cue's text, with the word whose arrival settled it."""
    stream = CueStream(transcript.language, **options)
    found = [(word.text, cue) for word in transcript.words for cue in stream.feed([word])]
    found += [("", cue) for cue in stream.flush()]
    assert stream.pending == () and stream.flush() == []
    return [(text, "|".join(map(join_words, cue.lines))) for text, cue in found]


def test_a_sentence_is_settled_by_its_last_word():
    assert settled(transcript_of("It is cold. Wrap up", step=0.4)) == [("cold", "It is cold."), ("", "Wrap up")]


def test_a_change_of_speaker_and_a_long_pause_settle():
    rows = [("So we", 0, 1, "A"), ("thought", 1, 2, "A"), ("Well", 2, 3, "B"), ("I", 3, 4, "B"), ("just", 6, 7, "B")]
    assert settled(timed(rows)) == [("Well", "So we thought"), ("just", "Well I"), ("", "just")]


def test_a_full_cue_is_settled_at_a_sound_break():
    text = (
        "When the ferry finally reached the harbour, the passengers who had slept on deck were the first to go ashore."
    )
    assert settled(transcript_of(text, step=0.36)) == [
        ("were", "When the ferry finally|reached the harbour,"),
        ("ashore", "the passengers who had slept on deck|were the first to go ashore."),
    ]


def test_a_stray_first_word_waits_for_its_sentence():
    stream = CueStream("en")
    [cue] = stream.feed(timed([("Then", 3, 3.2), ("we", 41, 41.1), ("went.", 41.1, 41.9)]).words)
    assert (cue.start, join_words(cue.lines[0])) == (40.8, "Then we went.")


def test_a_burst_of_short_sentences_does_not_fall_behind():
    stream = CueStream("en")
    cues = stream.feed(transcript_of("Go. " * 100, step=0.3).words) + stream.flush()
    assert max(cue.start - cue.lines[0][0].start for cue in cues) < 1.5


def test_unpunctuated_words_do_not_pile_up():
    stream, most = CueStream("en"), 0
    for word in transcript_of("the valve on the line was checked before the shift ended " * 60, step=0.3).words:
        stream.feed([word])
        most = max(most, len(stream.pending))
    assert 8 < most < 20


def test_untimed_chinese_is_cut_as_in_a_file():
    transcript = transcript_of("我们下午三点开始测试。iPhone 15的电池续航提高了3.5小时，你觉得够吗？", "zh")
    assert [text for _, text in settled(transcript)] == [
        "|".join(map(join_words, cue.lines)) for cue in make_subtitles(transcript, SubtitleSettings()).cues
    ]
