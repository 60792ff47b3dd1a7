"""A query in one language: what it asks of the index, and how well some sentences answer it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from math import log

from earmark.errors import OptionError
from earmark.languages import language_for
from earmark.languages.tokens import is_unspaced, split_words
from earmark.search.index import TAIL
from earmark.search.inflections import stem_of
from earmark.search.terms import folded, spellings_of, terms_of
from earmark.transcript import Transcript, Word
from earmark.wording import reword
from earmark.words.shown import shown_spans, shown_words

LONGEST_QUERY = 500  # characters
_WHOLE_WEIGHT, _TYPED_WEIGHT, _CLOSE_WEIGHT, _LENGTH_WEIGHT = 4, 2, 0.5, 0.02  # each outweighs those after it
_NEAR = 4  # terms between the query's words that halve their closeness
_QUOTED = re.compile('["“”„«「『]([^"“”»」』]*)["“”»」』]?')

Forms = Callable[[str, str, str], set[str]]  # from a language, a stem and a form


def check_query(text: str) -> None:
    if len(text) > LONGEST_QUERY:
        raise OptionError(f"a query has at most {LONGEST_QUERY} characters")
    if not terms_of(text, "und"):
        raise OptionError("the query has no word to look for")


class Query:
    """Every part is needed. A part is a set of alternatives: a word's forms, or a phrase as typed and as worded."""

    def __init__(self, text: str, code: str, forms: Forms) -> None:
        self._code = code
        self._language = language_for(code)
        self._forms = forms
        self._literal = " ".join(_QUOTED.sub(r" \1 ", text).split())
        self.whole = self._phrase(self._literal)
        phrases = [self._phrase(phrase) for phrase in _QUOTED.findall(text) if terms_of(phrase, code)]
        loose = list(self._loose(_QUOTED.sub(" ", text)))
        # Function words only help to rank, unless there is nothing else.
        weighty = [each for each in loose if " ".join(each) not in self._language.function_words]
        loose = weighty if weighty or phrases else loose
        self._typed = phrases + [{" ".join(map(folded, each))} for each in loose]
        self.parts = phrases + [self._inflected(each) for each in loose]
        self.longest_phrase = max((len(each.split()) for part in self.parts for each in part), default=0)  # terms

    def _worded(self, text: str) -> list[Word]:
        words = reword(Transcript(tuple(split_words(text)), language=self._code)).words
        return shown_words(words) or list(words)

    def _phrase(self, text: str) -> set[str]:
        versions = (self._worded(text), split_words(text))
        phrases = {" ".join(term for word in words for term in terms_of(word.text, self._code)) for words in versions}
        return phrases - {""}

    def _loose(self, text: str) -> Iterator[list[str]]:
        """Each word's spellings. Characters go together as the dictionary groups them, within what was typed as one."""
        for unspaced, group in groupby(self._worded(text), lambda word: is_unspaced(word.text[0])):
            words = list(group)
            edges = set(range(len(words))) if not unspaced else {at for at, word in enumerate(words) if word.space}
            if unspaced and self._language.segmented and len(words) > 2:
                from earmark.languages.zh import dictionary_words

                edges.update(dictionary_words([word.text for word in words]))
            for first, stop in pairwise(sorted({0, *edges, len(words)})):
                if spellings := [each for word in words[first:stop] for each in spellings_of(word.text, self._code)]:
                    yield spellings[:1] if spellings[1:] == ["s"] else spellings  # "Monro's" asks for Monro

    def _inflected(self, spellings: list[str]) -> set[str]:
        """The last of them in any form: "co-workers" finds "co-worker"."""
        *before, last = map(folded, spellings)
        forms = self._forms(self._code, stem_of(spellings[-1], self._code), last)
        return {" ".join([*before, form]) for form in {last, *forms}}

    def expressions(self) -> list[str]:
        """For FTS5, from the one that finds the best passages to the one that finds them all."""
        tiers = ([self.whole], self._typed, self.parts)
        return list(dict.fromkeys("{terms said}: (" + " AND ".join(map(_any_of, tier)) + ")" for tier in tiers))

    def is_in(self, terms: str) -> bool:
        padded = f" {terms} "
        return all(any(f" {each} " in padded for each in part) for part in self.parts)

    def may_run_on(self, terms: str) -> bool:
        """Whether an answer may begin in this sentence and end in the next."""
        padded = f" {terms} "
        phrased = any(" " in each for part in self.parts for each in part)
        opens = any(f" {each.partition(' ')[0]} " in padded for part in self.parts for each in part)
        return (phrased or (opens and len(self.parts) > 1)) and not self.is_in(terms)

    def score(self, terms: str, sentences: int) -> float:
        """The query as it stands counts most, then its words as they were typed, their closeness, and brevity."""
        padded = f" {terms} "
        whole = any(f" {phrase} " in padded for phrase in self.whole)
        typed = all(any(f" {each} " in padded for each in part) for part in self._typed)
        places = [max(padded.find(f" {each} ") for each in part) for part in self.parts]
        spread = 0 if whole else padded.count(" ", max(min(places), 0), max(places))
        closeness = 1 / sentences + 1 / (1 + spread / _NEAR)
        length = log(1 + padded.count(" "))
        return _WHOLE_WEIGHT * whole + _TYPED_WEIGHT * typed + _CLOSE_WEIGHT * closeness - _LENGTH_WEIGHT * length

    def is_literally_in(self, text: str) -> bool:
        """With its case and signs: "U.S." is not "us"."""
        return self._literal in text

    def matches(self, text: str) -> tuple[tuple[int, int], ...]:
        """Where the words that answer stand in a sentence, as character offsets."""
        words = reword(Transcript(tuple(split_words(text)), language=self._code)).words
        offsets = _offsets(words)
        as_typed = [(word.text, at, at + 1) for at, word in enumerate(words)]
        worded = [(word.text, *span) for word, span in zip(shown_words(words), shown_spans(words), strict=True)]
        found = set()
        for version in (as_typed, worded):
            placed = [(term, first, stop) for text, first, stop in version for term in terms_of(text, self._code)]
            terms = [term for term, _, _ in placed]
            for wanted in (each.split() for part in (self.whole, *self.parts) for each in part):
                starts = [at for at in range(len(terms)) if terms[at : at + len(wanted)] == wanted]
                found |= {(offsets[placed[at][1]][0], offsets[placed[at + len(wanted) - 1][2] - 1][1]) for at in starts}
        return _without_overlaps(found)


def _any_of(alternatives: set[str]) -> str:
    """A term holds no quote, so nothing that was typed is taken for FTS5's syntax."""
    return "(" + " OR ".join('"' + " ".join(each.split()[:TAIL]) + '"' for each in sorted(alternatives)) + ")"


def _offsets(words: Sequence[Word]) -> list[tuple[int, int]]:
    """Of each word's text, without its signs, in the running text."""
    offsets = []
    at = 0
    for number, word in enumerate(words):
        at += bool(number and word.space) + len(word.lead)
        offsets.append((at, at + len(word.text)))
        at += len(word.text) + len(word.mark)
    return offsets


def _without_overlaps(spans: set[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)
