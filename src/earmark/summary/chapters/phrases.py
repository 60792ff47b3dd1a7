"""The noun phrases of a transcript, from which titles are chosen."""

import re
from collections.abc import Callable

import numpy as np

from earmark._base.arrays import Array
from earmark.languages.tokens import capitalized
from earmark.linear.tagger import TAGGED, mandarin_words, tag
from earmark.summary.document import Document
from earmark.transcript import join_words

KINDS = NOUN, NAME, ADJECTIVE, VERB, NUMBER, LINK, ARTICLE, AND, OTHER, BREAK = range(10)
LONGEST = 6  # tokens
_BY_TAG = {"NOUN": NOUN, "X": NOUN, "PROPN": NAME, "ADJ": ADJECTIVE, "VERB": VERB, "NUM": NUMBER}
# By the start of the Mandarin dictionary's tag, which tells verbal nouns from verbs, and things from times.
_BY_DICTIONARY_TAG = {
    **dict.fromkeys(("nr", "ns", "nt", "nz", "x"), NAME),
    **dict.fromkeys(("n", "vn", "an", "j"), NOUN),
    **{"a": ADJECTIVE, "b": ADJECTIVE, "v": VERB, "m": NUMBER},
}
# The function words that may stand inside a title. Other prepositions mostly belong to a verb.
_INNER_WORDS = {
    "en": {LINK: "of for in on", ARTICLE: "the a an", AND: "and"},
    "pt": {LINK: "de do da dos das em no na nos nas à ao às aos para contra sobre", ARTICLE: "o a os as", AND: "e"},
    "zh": {LINK: "的", AND: "与 和"},
    "es": {LINK: "de del en", ARTICLE: "el la los las", AND: "y"},
    "fr": {LINK: "de du des", ARTICLE: "le la les", AND: "et"},
    "it": {LINK: "di del della dei delle dello degli", AND: "e"},
    "de": {LINK: "der des von für", AND: "und"},
}
# Nouns of politeness and vagueness, which name no subject.
_EMPTY_NOUNS = {
    "en": "thanks morning afternoon evening hello hi congrats guys stuff bit lot lots",
    "pt": "obrigado obrigada coisa coisas senhor senhora sr sra srs sras exa",
    "zh": "谢谢 比如说 事情",
}
# Where a language's function words are not listed, a word may be one if it is short, common, or Japanese hiragana.
_LONG_ENOUGH = re.compile("\\S{5,}|[\u30a1-\u9fff\uac00-\ud7af]+")
_COMMON = 0.1  # of a transcript's sentences hold it


def _tagged_kinds(keys: list[str], document: Document) -> list[int]:
    if not document.language.segmented:
        return [_BY_TAG.get(name, OTHER) for name in tag(keys, document.code)]
    cut = mandarin_words(keys)
    kinds = [_BY_DICTIONARY_TAG.get(name[:2], _BY_DICTIONARY_TAG.get(name[0], OTHER)) for name in cut.tags]
    return [kinds[word] for word in cut.owner.tolist()]


def _content(document: Document) -> Array:
    """Whether each token can be the subject of a title."""
    content: Array = document.token_terms >= 0
    if document.language.function_words or not content.any():
        return content
    long_enough = np.array([bool(_LONG_ENOUGH.fullmatch(key)) for key in document.keys])
    rare = document.spread <= max(_COMMON * document.size, 5)
    return np.asarray(content & long_enough[document.token_keys] & rare[document.token_terms])


class Phrases:
    """Every token's kind, and the runs of tokens that have the form of a noun phrase."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.tagged = document.language.segmented or document.code in TAGGED
        words = document.transcript.words
        firsts, stops = document.token_words.T
        self.opens = np.append(True, np.diff(document.token_rows) > 0)  # whether it opens a sentence
        self.capitals = np.array([word.text[0].isupper() for word in words])[firsts] & ~self.opens
        marked = np.array([bool(word.mark) for word in words])[stops - 1]
        led = np.array([bool(word.lead) for word in words])[firsts]
        self.parted = np.append(self.opens | led | np.roll(marked, 1), True)  # by a sign, from the token before

        self.kinds = self._kinds()

    def _kinds(self) -> Array:
        document, keys = self.document, self.document.tokens
        if document.language.capital_nouns:
            is_noun = np.isin(document.token_keys, document.token_keys[self.capitals])
            kinds = np.where(is_noun, NOUN, ADJECTIVE)
        else:
            kinds = np.where(self.capitals, NAME, _tagged_kinds(keys, document))
        kinds[[not any(map(str.isalpha, key)) for key in keys]] = NUMBER
        empty = _EMPTY_NOUNS.get(document.code, "").split()
        is_content = _content(document) & self._by_key(lambda key: key not in empty)
        inner = {key: kind for kind, listed in _INNER_WORDS.get(document.code, {}).items() for key in listed.split()}
        return np.where(is_content, kinds, [inner.get(key, OTHER) for key in keys])

    def _by_key(self, test: Callable[[str], bool]) -> Array:
        """For each token."""
        return np.array([test(key) for key in self.document.keys], bool)[self.document.token_keys]

    def kind_before(self, firsts: Array) -> Array:
        return np.where(self.parted[firsts], BREAK, self.kinds[firsts - 1])

    def kind_after(self, stops: Array) -> Array:
        return np.where(self.parted[stops], BREAK, self.kinds[stops % len(self.kinds)])

    def spans(self) -> tuple[Array, Array]:
        """The first and stop token of each phrase."""
        tokens = np.arange(len(self.kinds))
        before, after = self.kind_before(tokens), self.kind_after(tokens + 1)
        may_open, may_close = self._edges(before, after)
        may_follow = np.append(self._may_follow(before), False)
        growing = np.flatnonzero(may_open)  # the first tokens of the runs that reach this length
        firsts, stops = [], []
        for length in range(1, LONGEST + 1):
            closed = growing[may_close[growing + length - 1]]
            firsts.append(closed)
            stops.append(closed + length)
            growing = growing[may_follow[growing + length]]
        return np.concatenate(firsts), np.concatenate(stops)

    def _edges(self, before: Array, after: Array) -> tuple[Array, Array]:
        """Whether each token may open a phrase, and whether it may close one, given its neighbours' kinds."""
        kinds, language = self.kinds, self.document.language
        nominal = np.isin(kinds, (NOUN, NAME))
        # Mandarin's verbs serve as nouns, and so do English ones in -ing.
        verbal = (kinds == VERB) & (language.segmented | self._by_key(lambda key: key.endswith("ing")))
        adjective = kinds == ADJECTIVE
        may_open = nominal | verbal | (adjective & np.isin(after, (NOUN, NAME, ADJECTIVE)))
        may_close = nominal | (verbal & language.segmented)
        if language.noun_first:
            may_close |= adjective & np.isin(before, (NOUN, NAME, ADJECTIVE))
        if language.spaced:  # a word of two small letters that the tagger takes for a noun was broken off
            may_open &= self.capitals | self._by_key(lambda key: len(key) > 2)
        if language.segmented:  # a lone character is mostly part of a word that the dictionary lacks
            may_open &= self._by_key(lambda key: len(key) > 1)
            may_close &= self._by_key(lambda key: len(key) > 1)
        may_open &= ~((kinds == NAME) & (before == NAME) & self.capitals)  # not inside a name
        may_close &= ~((kinds == NAME) & (after == NAME) & self.capitals)
        return may_open, may_close

    def _may_follow(self, before: Array) -> Array:
        """Whether each token may go on with the phrase of the token before."""
        kinds, language, keys = self.kinds, self.document.language, self.document.token_keys
        is_stray_article = (kinds == ARTICLE) & ~np.isin(before, (LINK, AND, VERB))
        is_stutter = keys == np.roll(keys, 1)
        breaks = (kinds == OTHER) | self.parted[:-1] | is_stray_article | is_stutter
        if not language.segmented:
            breaks |= kinds == VERB
        if not language.noun_first:
            breaks |= self.capitals & (before == NOUN) & ~np.roll(self.capitals, 1)  # "a question Jason"
        return np.asarray(~breaks)

    def written(self, first: int, stop: int) -> str:
        """As the transcript has it, with a capital unless it has its own, as "iPhone" does."""
        spans = self.document.token_words
        words = list(self.document.transcript.words[spans[first, 0] : spans[stop - 1, 1]])
        words[0] = words[0]._replace(lead="", text=capitalized(words[0].text))
        words[-1] = words[-1]._replace(mark="")
        return join_words(words).removesuffix("'s").removesuffix("’s")
