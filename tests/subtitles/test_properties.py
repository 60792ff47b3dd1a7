"""Whatever the words, times and limits: no word lost, no overlap, every hard limit held."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import check_cues, make_subtitles
from earmark.subtitles.live import CueStream
from earmark.subtitles.overlaps import has_overlaps
from earmark.transcript import Transcript, Word

VOCABULARY = {
    "en": f"a the of and I we Dr. went harbour Maria 6 km extraordinarily {'x' * 50}".split(),
    "pt": "a de que não Sra. ponte reunião disse-lhe 3,5 inconstitucional".split(),
    "zh": [*"我们开始测试电池的了在", "iPhone", "15"],
    "de": "der und Fähre Donaudampfschiff".split(),
}
MARKS = {"zh": ["，", "。", "？", "、"]}
STEPS = st.tuples(
    st.integers(0, 20),  # the word
    st.integers(0, 15),  # its mark
    st.sampled_from([0, 0, 0, 0, 0.05, 0.3, 0.55, 0.9, 2.2, 3.5, 40, -0.2, -5]),  # the pause before it
    st.sampled_from([0, 0.03, 0.2, 0.3, 0.3, 0.6, 2.9, 12]),  # its length
    st.sampled_from([0] * 6 + [1, 2]),  # a change of speaker
)
OPTIONS = st.fixed_dictionaries(
    {"style": st.sampled_from(["netflix", "bbc"])},
    optional={
        "max_line_width": st.integers(6, 60),
        "max_line_count": st.integers(1, 4),
        "max_words_per_line": st.integers(1, 8),
        "max_speakers": st.just(1),
        "max_duration": st.sampled_from([3, 4.5, 10]),
        "min_duration": st.sampled_from([0, 1.5]),
        "min_gap": st.sampled_from([0, 0.2]),
        "frame_rate": st.sampled_from([23.976, 25, 60]),
    },
)


@st.composite
def transcripts(draw):
    language, timed = draw(st.sampled_from(list(VOCABULARY))), draw(st.integers(0, 4))
    texts, marks = VOCABULARY[language], MARKS.get(language, [",", ".", "?", "!"]) + [""] * 12
    words, end, speaker = [], 0.0, 0
    for text, mark, pause, length, change in draw(
        st.lists(STEPS, min_size=draw(st.sampled_from([0, 30])), max_size=60)
    ):
        start, speaker = max(0.0, end + pause), (speaker + change) % 3
        end = start + length
        times = (start, end) if timed else (None, None)
        words.append(Word(texts[text % len(texts)], marks[mark], *times, f"S{speaker}", space=language != "zh"))
    return Transcript(tuple(words), language=language)


def by_speaker(pairs):
    """Overlapping talk may change the order of speakers, but never that of one speaker's words."""
    return sorted(pairs, key=lambda pair: pair[0])


def assert_sound(cues, transcript, options, order=list):
    lines = [line for cue in cues for line in cue.lines]
    assert order([(w.speaker, w.text) for line in lines for w in line]) == order(
        [(w.speaker, w.text) for w in transcript.words]
    )
    assert all(0 <= cue.start < cue.end for cue in cues) and all(a.end <= b.start for a, b in pairwise(cues))
    # Chinese words are counted afresh in each line, out of their context.
    allowed = {"speed", "width", "words"} if transcript.language == "zh" else {"speed", "width"}
    faults = check_cues(cues, transcript.language, **options)
    assert [str(fault) for fault in faults if fault.rule not in allowed] == []
    for fault in faults:
        if fault.rule == "width":
            assert len(cues[fault.number - 1].lines[int(fault.detail.split()[1]) - 1]) == 1


@settings(derandomize=True, deadline=None, max_examples=150)
@given(transcripts(), OPTIONS)
def test_a_file(transcript, options):
    cues = make_subtitles(transcript, SubtitleSettings.of(options)).cues
    assert_sound(cues, transcript, options, by_speaker if has_overlaps(transcript.words) else list)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(transcripts(), OPTIONS, st.integers(1, 9), st.integers(1, 20))
def test_a_stream_in_any_batches_with_any_flushes(transcript, options, size, flush_every):
    stream, cues = CueStream(transcript.language, **options), []
    for number, first in enumerate(range(0, len(transcript.words), size), 1):
        cues += stream.feed(transcript.words[first : first + size])
        cues += stream.flush() if number % flush_every == 0 else []
    assert_sound(cues + stream.flush(), transcript, options)
