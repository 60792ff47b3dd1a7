"""Punctuating a transcript: marks that it has are kept, and stretches that lack them are repaired."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from earmark.languages import language_for
from earmark.languages.tokens import is_unspaced
from earmark.progress import report
from earmark.punctuation.edges import mend_edges
from earmark.punctuation.policy import WEIGHED, Policy, by_recognizer, policy_for
from earmark.punctuation.registry import languages_of, load_punctuator, unknown_language
from earmark.punctuation.speech import Speech, speech_by_language
from earmark.punctuation.stretches import lost_stretches
from earmark.punctuation.surface import is_shouted, with_abbreviation_stops, with_question_leads, with_spacing
from earmark.settings.punctuation import PunctuationSettings
from earmark.transcript import Mark, Transcript, Word

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from earmark.audio.pitch import Contours

# Blocks lie on a fixed grid, so that a second run scores what is left of a stretch as the first did.
# A block that has most of its marks is read only in patches.
BLOCK, PATCH, MARGIN = 3000, 100, 40


def restore(transcript: Transcript, settings: PunctuationSettings, *, keep_cues: bool = False) -> Transcript:
    """The transcript in sentences. `policy_for` tells what becomes of the marks that it has."""
    policy = policy_for(transcript.marks_by, settings.redo)
    tokens = list(transcript.words)
    # Where every mark is decided afresh, the segments may be the very sentences that are in doubt.
    line_stops = {segment.stop for segment in transcript.segments} if policy is Policy.KEEP else set()
    for speech in speech_by_language(transcript.words, transcript.language, line_stops):
        words = with_abbreviation_stops(_restored(speech, transcript, settings.punctuator, policy), speech.language)
        if speech.language.segmented:
            words = list(_closed_up(words))
        for place, word in zip(speech.places, words, strict=True):
            tokens[place] = word
    result = replace(transcript.with_words(tokens), marks_by=transcript.marks_by if policy is Policy.KEEP else WEIGHED)
    return result if keep_cues else with_question_types(result.with_sentences(), transcript.language)


def _restored(speech: Speech, transcript: Transcript, name: str, policy: Policy) -> Sequence[Word]:
    language, words = speech.language, speech.words
    everything = [range(len(words))]
    lost = everything if policy is Policy.REPLACE else lost_stretches(speech)
    if not lost and policy is Policy.KEEP and not is_shouted(words):
        return words
    if language.code in languages_of(name):
        return _punctuated(speech, transcript, name, policy, lost)
    aside = len(words) < len(transcript.words) and words[0].language is not None  # must not cost the whole job
    if lost == everything and not by_recognizer(transcript.marks_by) and not aside:
        raise unknown_language(language.code, name)
    return mend_edges(words, language) if policy is Policy.WEIGH else words


def _punctuated(speech: Speech, transcript: Transcript, name: str, policy: Policy, lost: list[range]) -> list[Word]:
    import numpy as np

    from earmark.punctuation.marker import Marker, Passage

    words = speech.words
    bare = np.zeros(len(words), bool)
    for run in lost:
        bare[run.start : run.stop] = True
    marker = Marker(load_punctuator(name), policy, transcript.marks_by, is_shouted(words))
    wanted = bare | (policy is not Policy.KEEP or marker.shouted)
    contours = _contours(transcript)
    done: list[Word] = []
    for first, stop in _blocks(wanted):
        report("Punctuating", speech.places[first], len(transcript.words))
        if not wanted[first:stop].any():
            done += words[first:stop]
            continue
        read = slice(max(0, first - MARGIN), stop + MARGIN)
        inner = range(first - read.start, stop - read.start)
        before = done[-1] if done else None
        passage = Passage(speech.part(read), inner, bare[read], before, "words" if stop < len(words) else "end")
        done += marker.mark(passage, contours)
    report("Punctuating", len(transcript.words), len(transcript.words))
    lead = speech.language.question_lead
    return with_question_leads(done, words, lead) if lead else done


def _blocks(wanted: "NDArray[np.bool_]") -> Iterable[tuple[int, int]]:
    for first in range(0, len(wanted), BLOCK):
        stop = min(first + BLOCK, len(wanted))
        size = BLOCK if wanted[first:stop].mean() > 0.5 else PATCH
        yield from pairwise([*range(first, stop, size), stop])


def _contours(transcript: Transcript) -> "Contours | None":
    if transcript.audio is None or not transcript.timed:
        return None
    from earmark.audio.decoding import recording_of
    from earmark.audio.pitch import recording_contours

    return recording_contours(recording_of(transcript))


def _closed_up(words: Sequence[Word]) -> Iterable[Word]:
    """Without spaces between Chinese characters; those around Latin words are the author's choice."""
    for before, word in zip([None, *words], words, strict=False):
        chinese = word.space and before is not None and is_unspaced(before.text[-1]) and is_unspaced(word.text[0])
        yield with_spacing(before, word) if chinese else word


def with_question_types(transcript: Transcript, language: str | None) -> Transcript:
    """Each sentence that is a question labelled yes/no, wh, tag or alternative, in the languages that have rules."""
    from earmark.punctuation.questions import RULES, question_type

    segments = list(transcript.segments)
    for index, segment in enumerate(segments):
        last = transcript.words[segment.stop - 1]
        if last.kind == Mark.QUESTION and (code := language_for(last.language or language).code) in RULES:
            spoken = [word for word in transcript.words_of(segment) if word.tag is None]
            segments[index] = segment._replace(question=question_type(spoken, code) if spoken else None)
    return replace(transcript, segments=tuple(segments))
