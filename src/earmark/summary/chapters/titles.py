"""A chapter's title: one of its noun phrases.

One network gives each term's probability of being in a reader's title, and a second scores the phrases that hold the
likeliest terms.
"""

from itertools import pairwise

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.chapters.phrases import Phrases
from earmark.summary.chapters.title_inputs import Candidates, TitleInputs
from earmark.summary.document import Document
from earmark.summary.network import probabilities
from earmark.summary.weights import shipped_networks

ONE_WORD = 0.5  # what is left of the score of a phrase of one word, which seldom tells enough
UNTAGGED_ONCE = 0.1  # and of a longer one said once, where no tagger tells a phrase from chance neighbours
_LONGEST_TITLE = 80  # characters
_OPENING_TOKENS = 5


def chapter_titles(document: Document, edges: list[int], salience: Array | None) -> list[str]:
    """No title is part of an earlier one, unless its chapter has no other phrase. The last resort is its opening."""
    inputs = TitleInputs(document, salience)
    titles: list[str] = []
    for first, stop in pairwise(edges):
        tokens = inputs.tokens(first, stop)
        phrases = _ranked_phrases(inputs, tokens)
        earlier = "\n".join(titles).lower()
        fresh = [phrase for phrase in phrases if phrase.lower() not in earlier]
        opening = inputs.phrases.written(tokens[0], tokens[:_OPENING_TOKENS][-1] + 1)
        titles.append([*fresh, *phrases, opening][0][:_LONGEST_TITLE])
    return titles


def _ranked_phrases(inputs: TitleInputs, tokens: Array) -> list[str]:
    """Of the chapter that has these tokens, best first."""
    networks = shipped_networks()
    terms, term_inputs = inputs.term_inputs(tokens)
    if not len(terms):
        return []
    candidates = inputs.candidates(tokens, terms, probabilities(networks.title_terms, term_inputs, [])[:, 0])
    scores = probabilities(networks.title_phrases, candidates.inputs, [])[:, 0] * _trust(inputs.phrases, candidates)
    return [inputs.phrases.written(*span) for span in candidates.spans[np.argsort(-scores, kind="stable")]]


def _trust(phrases: Phrases, candidates: Candidates) -> Array:
    """A factor for each candidate, for what the networks did not learn."""
    document, (firsts, stops) = phrases.document, candidates.spans.T
    single, said_once = stops - firsts == 1, candidates.counts == 1
    factors = np.where(single, ONE_WORD, 1)
    if not phrases.tagged:
        factors[~single & said_once] = UNTAGGED_ONCE
    if not document.language.function_words:
        # A word that stands alone may be a function word, unless this chapter repeats it and the others do not.
        mostly_elsewhere = candidates.counts < document.counts.column_sums[document.token_terms[firsts]] / 2
        factors[single & (said_once | mostly_elsewhere)] = UNTAGGED_ONCE**2
    return factors
