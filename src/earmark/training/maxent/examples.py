"""Punctuated words as the maximum entropy trainer's examples."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark._base.arrays import numbered
from earmark.languages.tokens import word_key
from earmark.linear.ngrams import Columns
from earmark.linear.weights import Floats
from earmark.punctuation.cases import Case, case_of
from earmark.punctuation.maxent.curves import Measures
from earmark.punctuation.maxent.punctuator import measures_of
from earmark.punctuation.maxent.units import COLUMNS, units_of
from earmark.transcript import Mark, Transcript, Word

NO_LABEL = -1
_NAME = re.compile(r"(?:[\w'&-]|(?<=[A-Z])\.)+")
_CONTRADICTING = 3  # uses of a word in some other case; fewer may be slips


class Examples(NamedTuple):
    """A row for each unit of some running text."""

    columns: Columns
    marks: NDArray[np.int8]
    cases: NDArray[np.int8]  # mixed case counts as a capital; no label at a sentence's start or without letters
    lists: NDArray[np.int8]  # for a Chinese comma, whether it is the one for lists
    measured: Mapping[str, Measures]
    forms: Counter[str]  # how the words that have a case were written, where they open no sentence


def examples_of(words: Sequence[Word], code: str, prosody: Floats | None = None) -> Examples:
    """Each distinct spelling and each distinct mark is looked at once."""
    text_ids, texts = numbered([word.text for word in words])
    sign_ids, signs = numbered([word.mark for word in words])
    keys = list(map(word_key, texts))
    units = units_of([keys[number] for number in text_ids.tolist()], code)
    kinds = np.array([Word("", sign).kind for sign in signs], np.int8)[sign_ids]
    cases = np.array([_case_label(text) for text in texts], np.int8)[text_ids]
    cases[np.roll(kinds >= Mark.STOP, 1) | np.array([bool(word.lead) for word in words], bool)] = NO_LABEL
    cases[:1] = NO_LABEL
    lists = np.array([{"，": 0, "、": 1}.get(sign, NO_LABEL) for sign in signs], np.int8)[sign_ids]
    at = units.owner[units.closers]
    labels = np.full((3, len(units.columns.hashes)), NO_LABEL, np.int8)
    labels[0] = Mark.NONE
    labels[:, at] = [kinds[units.closers], cases[units.closers], lists[units.closers]]
    ending = units.hesitations & (units.owner >= 0) & (kinds >= Mark.STOP)
    np.maximum.at(labels[0], units.owner[ending], kinds[ending])
    counts = np.bincount(text_ids[cases != NO_LABEL], minlength=len(texts)).tolist()
    closer = np.zeros(labels.shape[1], np.int64)
    closer[at] = units.closers
    measured = {kind: measures.at(closer) for kind, measures in measures_of(words, prosody).items()}
    for measures in measured.values():
        measures.known[np.bincount(at, minlength=len(closer)) == 0] = False
    forms = Counter({text: count for text, count in zip(texts, counts, strict=True) if count})
    return Examples(units.columns, labels[0], labels[1], labels[2], measured, forms)


def spoken_examples(transcript: Transcript, code: str) -> Examples:
    """With prosody, if the transcript has times and a recording."""
    prosody = None
    if transcript.audio and transcript.timed:
        from earmark.audio.decoding import open_recording
        from earmark.audio.pitch import recording_contours
        from earmark.punctuation.prosody import prosodic_features

        prosody = prosodic_features(transcript.words, code, recording_contours(open_recording(transcript.audio)))
    return examples_of(transcript.words, code, prosody)


def joined(parts: Iterable[Examples], measured: bool = True) -> Examples:
    """End to end. Parts that lack some measures that others have get unknown ones."""
    kept, forms = [], Counter[str]()
    for part in parts:
        forms.update(part.forms)
        kept.append(part._replace(forms=Counter()))
    if not kept:
        return examples_of([], "und")
    names = {kind: measures.names for part in kept for kind, measures in part.measured.items() if measured}
    return Examples(
        Columns(COLUMNS, np.concatenate([part.columns.hashes for part in kept])),
        np.concatenate([part.marks for part in kept]),
        np.concatenate([part.cases for part in kept]),
        np.concatenate([part.lists for part in kept]),
        {kind: _joined_measures(kept, kind, listed) for kind, listed in names.items()},
        forms,
    )


def spellings_of(forms: Counter[str], borrowed: Mapping[str, str]) -> dict[str, str]:
    """The words written mostly in one mixed-case form, and the `borrowed` ones that this text does not contradict."""
    totals, mixed = Counter[str](), Counter[str]()
    for text, count in forms.items():
        totals[word_key(text)] += count
        if case_of(text) == Case.MIXED and _is_name(form := text.replace("’", "'").rstrip(".")):
            mixed[form] += count
    own = {form.lower(): form for form, count in mixed.items() if count > max(1, totals[form.lower()] / 2)}
    return {key: form for key, form in borrowed.items() if totals[key] < _CONTRADICTING} | own


def _is_name(form: str) -> bool:
    """Not two words run together at a mark, and not changed by normalising."""
    return word_key(form) == form.lower() and bool(_NAME.fullmatch(form))


def _case_label(text: str) -> int:
    if text.lower() == text.upper():
        return NO_LABEL
    case = case_of(text.partition("'")[0] or text)
    return Case.CAPITAL if case == Case.MIXED else case


def _joined_measures(parts: Sequence[Examples], kind: str, names: Sequence[str]) -> Measures:
    def unknown(size: int) -> Measures:
        return Measures(names, np.zeros((size, len(names)), np.float32), np.zeros(size, bool))

    each = [part.measured.get(kind) or unknown(len(part.marks)) for part in parts]
    return Measures(names, np.concatenate([m.values for m in each]), np.concatenate([m.known for m in each]))
