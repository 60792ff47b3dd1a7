"""What the default ranker knows of a sentence. No feature names a word, so each means the same in any language."""

import numpy as np

from earmark._base.arrays import Array, sum_by, times_seen
from earmark.settings.summary import SummarySettings
from earmark.summary.chapters.cohesion import chapter_numbers
from earmark.summary.document import Document
from earmark.summary.methods.graphs import markov_random_walk
from earmark.summary.methods.likelihood import likelihood_by
from earmark.summary.methods.vector_space import vsm

Features = dict[str, Array]
RUN_ON, RUN_ON_SCALE = 30, 4  # tokens; and to give the feature about the others' range
ECHO_REACH = 8  # sentences


def standardised(values: Array, weights: Array) -> Array:
    """In deviations from the document's mean, where each sentence counts by its words."""
    centred = values - np.average(values, weights=weights)
    scaled: Array = (centred / (np.sqrt(np.average(centred**2, weights=weights)) + 1e-6)).clip(-3, 3)
    return scaled


def _around(values: Array, reach: int) -> Array:
    """The sum over so many sentences on each side."""
    return np.convolve(values, np.ones(2 * reach + 1))[reach:-reach] - values


def _form(document: Document, tokens: Array) -> Features:
    language, keys, words = document.language, document.token_keys, document.transcript.words
    classes = {
        "fillers": language.fillers,
        "pronouns": language.pronouns,
        "light": language.light_words,
        "asking": language.question_words,
        "prepositions": language.prepositions,
        "auxiliaries": language.auxiliaries,
    }
    shares = {name: document.sum_keys([key in listed for key in document.keys]) for name, listed in classes.items()}
    again = (keys == np.roll(keys, 1)) | (keys == np.roll(keys, 2))
    shares["stumbles"] = sum_by(document.token_rows, again, document.size)
    shares["content"] = document.counts.row_sums
    return {name: count / (tokens + 2) for name, count in shares.items()} | {
        "length": np.log1p(tokens),
        "words": tokens,
        "terms": np.log1p(np.diff(document.counts.starts)),
        "question": document.questions.astype(float),
        "capital": np.array([words[s.first].text[0].isupper() for s in document.sentences], float),
        "finished": document.finished.astype(float),
    }


def _subject(document: Document, tokens: Array, chapters: Array) -> Features:
    counts = document.counts
    total = counts.column_sums
    holds = counts.with_values(np.ones(len(counts.values)))
    keyness = np.log1p((total - 1) / max(total.sum(), 1) / document.background)
    introduced = counts.with_values(times_seen(counts.columns) == 0)

    # For each entry of the matrix: how many of its chapter's sentences hold its term, and how many would by chance.
    own_chapter = chapters[counts.rows]
    cells = np.unique(own_chapter * counts.shape[1] + counts.columns, return_inverse=True)[1]
    in_chapter = np.bincount(cells)[cells]
    expected = document.spread[counts.columns] * np.bincount(chapters)[own_chapter] / document.size

    # Each mention of a term, with whether the next one follows soon.
    by_term = counts.transposed
    near = (np.diff(by_term.rows) == 0) & (np.diff(by_term.columns) <= ECHO_REACH)
    sums = {
        "keyness": holds.times(keyness),
        "rarity": holds.times(-np.log(document.background * 1e2).clip(None, 0)),
        "spread": holds.times(np.log(document.spread)),
        "lone": holds.times(total == 1),
        "introduces": introduced.times(np.log(document.spread)),
        "chapter": counts.with_values(np.log(in_chapter) * np.log1p(in_chapter / expected)).row_sums,
        "echoed": sum_by(by_term.columns[:-1], near, document.size),
        "echoes": sum_by(by_term.columns[1:], near, document.size),
    }
    return {name: values / (tokens + 4) for name, values in sums.items()} | {
        "vsm": vsm(document),
        "walk": markov_random_walk(document),
        "dlm": likelihood_by(document, counts, SummarySettings()),
        "dirichlet": likelihood_by(document, counts, SummarySettings(dirichlet=100)),
    }


def share_before(groups: Array, lengths: Array) -> Array:
    """How far each sentence starts into its group, a run of sentences, from 0 to 1."""
    totals = np.bincount(groups, lengths)
    starts = np.cumsum(lengths) - lengths
    group_starts = np.cumsum(totals) - totals
    share: Array = (starts - group_starts[groups]) / totals[groups]
    return share


def _place(document: Document, tokens: Array, chapters: Array) -> Features:
    changes = document.turn_starts
    turns = np.cumsum(changes) - 1
    position = share_before(np.zeros_like(chapters), tokens)
    speech = {name: np.zeros(document.size) for name in ("rate", "pause before", "pause after")}
    if document.times is not None:
        pauses = np.log1p(document.pauses.clip(0, 5))
        seconds = np.maximum(np.diff(document.times)[:, 0], 0)
        speech = {
            "rate": np.log((tokens + 3) / (seconds + 1)),
            "pause before": pauses,
            "pause after": np.roll(pauses, -1),
        }
    return speech | {
        "position": position,
        "opening": np.exp(-30 * position),
        "closing": np.exp(30 * (position - 1)),
        "in chapter": share_before(chapters, tokens),
        "in turn": share_before(turns, tokens),
        "turn start": changes.astype(float),
        "turn end": np.roll(changes, -1).astype(float),
        "turn length": np.log(np.bincount(turns, tokens)[turns]),
        "speaker share": np.bincount(document.speakers, tokens)[document.speakers] / tokens.sum(),
        "turns around": _around(changes.astype(float), 5),
    }


def _same_speaker(document: Document, own: Features) -> Features:
    """Of the speaker's own sentences before and after, whatever others put in between."""
    order = np.argsort(document.speakers, kind="stable")
    features = Features()
    times = np.zeros((document.size, 2)) if document.times is None else document.times
    for side, shift in (("before", 1), ("after", -1)):
        other = np.roll(order, shift)[np.argsort(order)]
        features |= {f"own {name} {side}": own[name][other] for name in ("length", "finished", "keyness")}
        gaps = times[:, 0] - times[other, 1] if shift > 0 else times[other, 0] - times[:, 1]
        features[f"own pause {side}"] = np.log1p(np.abs(gaps).clip(0, 30))
    return features


def sentence_features(document: Document, edges: list[int]) -> Features:
    """Each is standardised within the document, which takes out most of what sets one genre apart from another."""
    tokens = document.token_counts.astype(float)
    chapters = chapter_numbers(edges)
    own = _form(document, tokens) | _subject(document, tokens, chapters) | _place(document, tokens, chapters)
    for name in ("content", "keyness", "introduces", "pronouns"):
        own[f"{name} around"] = _around(own[name] * tokens, 3) / (_around(tokens, 3) + 1)
    for name in ("length", "question"):
        own[f"{name} before"], own[f"{name} after"] = np.append(0, own[name][:-1]), np.append(own[name][1:], 0)
    for name in ("length", "introduces"):
        own[f"{name} far around"] = _around(own[name] * tokens, 15) / (_around(tokens, 15) + 1)
    own |= _same_speaker(document, own)
    run_on = RUN_ON_SCALE * np.log(tokens / RUN_ON).clip(0, 1.5)  # too long is too long in any document
    return {name: standardised(values, tokens) for name, values in own.items()} | {"run-on": run_on}
