"""Find and replace: whole words, in any case."""

import re
import unicodedata
from collections.abc import Iterator

from earmark.errors import InputError
from earmark.languages.tokens import HAN, is_unspaced
from earmark.transcript import Segment, Transcript
from earmark.web.corrections.words import Edit, Wording

_APOSTROPHE = "['’]"


def occurrences(transcript: Transcript, find: str, wording: Wording) -> Iterator[tuple[Segment, list[re.Match[str]]]]:
    """The sentences that have the words, each with its matches in the sentence's text."""
    pattern = _pattern(find)
    for segment in transcript.segments:
        text = unicodedata.normalize("NFC", wording.text_of(transcript.words_of(segment)))
        if matches := list(pattern.finditer(text)):
            yield segment, matches


def replacement_edits(transcript: Transcript, find: str, replacement: str, wording: Wording) -> tuple[list[Edit], int]:
    """An edit for each sentence, and the number of places."""
    edits, count = [], 0
    for segment, matches in occurrences(transcript, find, wording):
        edits.append(Edit(segment.first, segment.stop, replaced(matches[0].string, find, replacement)))
        count += len(matches)
    return edits, count


def has_phrase(text: str, find: str) -> bool:
    return bool(_pattern(find).search(text))


def replaced(sentence: str, find: str, replacement: str) -> str:
    """A sentence or a title keeps the capital that it opens with."""

    def written(match: re.Match[str]) -> str:
        opens_sentence = not any(map(str.isalnum, sentence[: match.start()]))
        needs_capital = opens_sentence and match[0][0].isupper() and replacement.islower()
        return replacement[0].upper() + replacement[1:] if needs_capital else replacement

    return _pattern(find).sub(written, sentence)


def _pattern(find: str) -> re.Pattern[str]:
    find = " ".join(unicodedata.normalize("NFC", find).split())
    if not find:
        raise InputError("give the words to find")
    body = re.sub(_APOSTROPHE, _APOSTROPHE, re.escape(find))
    # Chinese characters are letters to a regular expression, yet a word in Latin letters may touch them.
    letter = rf"[^\W{HAN}\u3041-\u30fc]"
    # "don" is no word of "don't", nor "3" of "3.5"; but "Monroe" is one of "Monroe's".
    before = rf"(?<!{letter})(?<!{letter}['’.])" if _needs_edge(find[0]) else ""
    after = rf"(?!{letter}|['’](?!s\b){letter}|\.{letter})" if _needs_edge(find[-1]) else ""
    return re.compile(before + body + after, re.IGNORECASE)


def _needs_edge(character: str) -> bool:
    return character.isalnum() and not is_unspaced(character)
