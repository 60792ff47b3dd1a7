"""A chapter's title: the noun phrases that set it apart from the language and from the other chapters."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from earmark._base.arrays import Array, sum_by
from earmark.languages import language_for
from earmark.linear.tagger import mandarin_words, tag
from earmark.summary.document import Document
from earmark.transcript import join_words

_NOUNS = ("NOUN", "PROPN", "X")
_LINKS = frozenset("de do da dos das of".split())
_LONGEST_TITLE = 48  # characters; a phrase is added only while it fits
_MOST_MENTIONS = 200  # of a term, looked at for its phrase
_STRONG, _WEAKEST = 0.7, 0.3  # of the best term's weight


def _tags(keys: list[str], code: str) -> list[str]:
    """In Mandarin, the dictionary's finer tags tell verbal nouns from verbs, and things from times."""
    if not language_for(code).segmented:
        return tag(keys, code)
    cut = mandarin_words(keys)
    nouns = [theirs.startswith(("n", "vn", "j", "x", "eng")) for theirs in cut.tags]
    return ["NOUN" if nouns[word] else "PART" for word in cut.owner.tolist()]


class Titler:
    def __init__(self, document: Document) -> None:
        self.document, self.words = document, document.transcript.words
        self.tags = np.array(_tags([document.keys[key] for key in document.token_keys], document.code), str)
        self.nouns = np.isin(self.tags, _NOUNS) & (document.token_terms >= 0)
        wordy = [len(key) > (1 if document.language.segmented else 2) and key[0].isalpha() for key in document.keys]
        self.heads = self.nouns & np.array(wordy, bool)[document.token_keys]

    def title(self, first: int, stop: int) -> str:
        """For rows `first` to `stop`. Without a noun, its opening words."""
        document = self.document
        tokens = np.arange(*np.searchsorted(document.token_rows, [first, stop]))
        terms, weights = document.token_terms[tokens], self._weights(tokens)
        found: dict[str, tuple[bool, int]] = {}  # each phrase's place: the strong ones as they come, then the rest
        while len(found) < (3 if len(tokens) > 300 else 2) and weights.max(initial=0) > _WEAKEST * bool(found):
            mentions = tokens[terms == weights.argmax()][:_MOST_MENTIONS]
            place, (begin, end) = (weights.max() < _STRONG, mentions[0]), self._phrase(mentions, weights)
            inside = document.token_terms[begin:end]
            weights[inside[inside >= 0]] = -1
            text = self._written(begin, end)
            if found and len("".join(found)) + len(text) > _LONGEST_TITLE:
                break
            if not any(text in phrase or phrase in text for phrase in found):
                found[text] = place
        phrases = sorted(found, key=found.__getitem__) or [self._written(tokens[0], tokens[:5][-1] + 1)]
        between, last = document.language.list_joiners
        title = last.join(filter(None, [between.join(phrases[:-1]), phrases[-1]]))[: 2 * _LONGEST_TITLE]
        return title[0].upper() + title[1:] if title.split()[0].islower() else title

    def _weights(self, tokens: Array) -> Array:
        """Each term's part in the chapter's divergence from the rest, for nouns; the best weighs 1."""
        document, counted = self.document, tokens[self.document.token_terms[tokens] >= 0]
        terms, size = document.token_terms[counted], len(document.terms)
        here = np.bincount(terms, minlength=size)
        elsewhere = np.maximum(document.counts.column_sums - here - 1, 0)  # one mention may be a headline
        expected = document.background + 0.5 * elsewhere / (elsewhere.sum() + 200) + 0.02 / (len(terms) + 100)
        surprise = np.log(np.maximum(here, 1) / max(len(terms), 1) / expected).clip(0.01)
        nouns = sum_by(terms, self.heads[counted], size)
        early = sum_by(terms, 1 - np.arange(len(terms)) / max(len(terms), 1), size) / np.maximum(here, 1)
        weights: Array = np.maximum(nouns - 0.5, 0) ** 0.9 * surprise * (1 + 0.3 * early) * (2 * nouns >= here)
        return weights / (weights.max(initial=0) or 1)

    def _joined(self, token: int) -> bool:
        """Whether a token and the next stand in one clause."""
        rows, spans = self.document.token_rows, self.document.token_words
        if not 0 <= token < len(rows) - 1 or rows[token] != rows[token + 1]:
            return False
        return not self.words[spans[token, 1] - 1].mark and not self.words[spans[token + 1, 0]].lead

    def _half_a_name(self, begin: int, end: int) -> bool:
        """Whether the phrase runs from common words into a name, or stops inside one."""

        def named(token: int) -> bool:
            return self._joined(token - 1) and self.words[self.document.token_words[token, 0]].text[0].isupper()

        cut_before = named(begin) and named(begin - 1)
        cut_after = named(end - 1) and named(end)
        return cut_before or cut_after or (named(end - 1) and self._joined(begin - 1) and not named(begin))

    def _phrases_at(self, token: int, weights: Array) -> Iterator[tuple[int, int]]:
        """The noun phrases of two or three tokens that hold this one, and no term that the title has."""
        document = self.document
        for size in (2, 3):
            for begin in range(token - size + 1, token + 1):
                end = begin + size
                if not all(map(self._joined, range(begin, end - 1))):
                    continue
                linked = size == 3 and document.keys[document.token_keys[begin + 1]] in _LINKS
                parts = [begin, end - 1] if linked else list(range(begin, end))
                terms = document.token_terms[parts].tolist()
                nominal = all(self.heads[part] or self.tags[part] == "ADJ" for part in parts)
                head = begin if document.language.noun_first else end - 1
                headed = self.nouns[head] and (self.nouns[begin] or not linked)
                if (
                    nominal
                    and headed
                    and min(terms) >= 0
                    and len(set(terms)) == len(terms)
                    and weights[terms].min() >= 0
                ):
                    yield begin, end

    def _phrase(self, mentions: Array, weights: Array) -> tuple[int, int]:
        """The term's usual phrase, or the one that introduces it, or else the term alone."""
        document, found = self.document, defaultdict(list)
        for token in mentions.tolist():
            for begin, end in self._phrases_at(token, weights):
                found[document.token_terms[begin:end].tobytes()].append((begin, end))
        best, best_score = None, 0.0
        for spans in found.values():
            (begin, end), share = spans[0], len(spans) / len(mentions)
            usual = (
                share >= 0.2
                if len(spans) > 1
                else begin <= mentions[0] and len(mentions) <= 4 and not self._half_a_name(begin, end)
            )
            if usual and share * (end - begin) > best_score:
                best, best_score = spans, share * (end - begin)
        spans = best or [(token, token + 1) for token in mentions.tolist()]
        forms = [document.token_keys[begin:end].tobytes() for begin, end in spans]
        return max(zip(spans, forms, strict=True), key=lambda one: (forms.count(one[1]), self._joined(one[0][0] - 1)))[
            0
        ]

    def _written(self, begin: int, end: int) -> str:
        """As the transcript has it, less the capital that only starts a sentence."""
        spans = self.document.token_words
        words = [word._replace(lead="", mark="") for word in self.words[spans[begin, 0] : spans[end - 1, 1]]]
        text = join_words(word for word in words if not word.suspect).removesuffix("'s").removesuffix("’s")
        opens = begin == 0 or self.document.token_rows[begin - 1] != self.document.token_rows[begin]
        common = opens and self.tags[begin] in ("NOUN", "ADJ") and text[1:].islower()
        return text.lower() if common else text or words[0].text


def chapter_titles(document: Document, edges: list[int]) -> list[str]:
    titler = Titler(document)
    return [titler.title(first, stop) for first, stop in pairwise(edges)]
