"""Reading corpora: JSON lines, xz-compressed or not, and transcript files in any format that earmark reads."""

import json
import lzma
import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from earmark._base.files import files_in
from earmark.errors import InputError
from earmark.languages.tokens import needs_space, split_words
from earmark.transcript import Segment, Transcript, Word

Row = dict[str, Any]

_CORPUS_KEYS = {"text", "tokens", "words", "cues", "sentences", "turns"}
_BEFORE_CLOSER = re.compile(r" (?=[.,;:!?…)\]»”%]|n't\b|['’](?:s|m|re|ve|ll|d)\b)|(?<=[(\[«“$]) ")
_TAG = re.compile(r"<\w[^>\s]*>")  # a recogniser's <unk>


def read_rows(path: Path) -> Iterator[Row]:
    """The objects of a JSON-lines corpus."""
    number = 0
    try:
        with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
            for number, line in enumerate(lines, 1):  # noqa: B007
                if line.strip():
                    yield _checked(json.loads(line))
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"line {number} of {path} is not a corpus row in JSON: {error}") from error


def _checked(row: object) -> Row:
    if not isinstance(row, dict) or not _CORPUS_KEYS & row.keys():
        raise ValueError('it has no "text", "tokens" or "words"')
    if "tokens" in row and not all(isinstance(form, str) for form, _ in written_tokens(row)):
        raise ValueError('"tokens" must be a list of strings')
    return row


def is_corpus(path: Path) -> bool:
    return path.name.lower().endswith((".jsonl", ".jsonl.xz"))


def read_texts(path: Path) -> list[str]:
    """The punctuated running texts of a corpus, a transcript file or a folder of either. Recordings are passed over."""
    texts: list[str] = []
    for file in files_in(path):
        if is_corpus(file):
            texts += corpus_texts(list(read_rows(file)), file)
        else:
            from earmark.formats import is_media, load_transcript

            if file == path or not is_media(file):
                texts.append(load_transcript(file).text)
    return [text for text in texts if text.strip()]


def corpus_texts(rows: Sequence[Row], path: Path) -> list[str]:
    """A treebank's rows are single sentences, so they are joined, fifty to a text."""
    if any("sentences" in row and "text" not in row for row in rows):
        raise InputError(f'{path} is a corpus of summaries: to learn marks from, its rows need "text" or "words"')
    texts = [row["text"] for row in rows if isinstance(row.get("text"), str)]
    sentences = [_running([form for form, _ in written_tokens(row)]) for row in rows if "tokens" in row]
    closed = [sentence for sentence in sentences if any(word.ends_sentence for word in split_words(sentence[-12:]))]
    return texts + [_running(closed[first : first + 50]) for first in range(0, len(closed), 50)]


def written_tokens(row: Row) -> list[tuple[str, int]]:
    """A treebank sentence's tokens as they are written ("do" for "de o"), each with its first part's index."""
    joined = {first: (stop, form) for first, stop, form in row.get("mwt") or ()}
    written, index = [], 0
    while index < len(row["tokens"]):
        stop, form = joined.get(index, (index + 1, row["tokens"][index]))
        written.append((form, index))
        index = max(stop, index + 1)
    return written


def _running(tokens: Sequence[str]) -> str:
    spaced = (" " * needs_space(before, token) + token for before, token in zip(["", *tokens], tokens, strict=False))
    return _BEFORE_CLOSER.sub("", "".join(spaced)).strip()


def sentences_of(sentences: Sequence[Row | str], language: str | None) -> Transcript:
    """A row's sentences as segments. Each is a text, or an object with its "text" and any "start", "end", "speaker"."""
    words: list[Word] = []
    segments = []
    for given in sentences:
        sentence: Row = {"text": given} if isinstance(given, str) else given
        said = [word._replace(speaker=sentence.get("speaker")) for word in split_words(sentence["text"])]
        segments.append(Segment(len(words), len(words) + len(said), sentence.get("start"), sentence.get("end")))
        words += said
    return Transcript(tuple(words), tuple(segments), language)


def read_speech(path: Path, key: str = "words") -> Iterator[Transcript]:
    """Each recording's timed words, with the reference's marks and case, carried over if `key` is a recogniser's.

    A word is `estimated` if its times are interpolated or if the gap after it is a join between clips.
    """
    return (speech_of(row, key, path) for row in read_rows(path) if row.get(key))


def speech_of(row: Row, key: str, corpus: Path) -> Transcript:
    try:
        words = _timed_words(row, key)
    except (ValueError, TypeError, LookupError) as error:
        raise InputError(f'"{key}" in {corpus} must hold [token, start, end, speaker] rows: {error}') from error
    if key != "words":
        from earmark.scoring.alignment import carry_marks

        words = carry_marks(split_words(row.get("text") or ""), words)
    audio = corpus.parent / row["audio"] if row.get("audio") else None
    return Transcript(tuple(words), (Segment(0, len(words)),), row.get("lang"), audio)


def _timed_words(row: Row, key: str) -> list[Word]:
    flagged = _beside_joins(row, key) | set(row.get("interpolated") or () if key == "words" else ())
    words: list[Word] = []
    for index, (token, start, end, *rest) in enumerate(row[key]):
        if not math.isfinite(start + end):
            raise ValueError(f"{token!r} has no proper times")
        parts = [] if _TAG.fullmatch(token) else split_words(token)
        speaker = None if not rest or rest[0] is None else str(rest[0])
        step, unsure = (end - start) / max(1, len(parts)), index in flagged
        for at, part in enumerate(parts):
            times = start + at * step, end if at == len(parts) - 1 else start + (at + 1) * step
            words.append(Word(part.text, part.mark, *times, speaker, None, part.lead, part.space, unsure))
    return words


def _beside_joins(row: Row, key: str) -> set[int]:
    """The last word of each clip that the next one does not continue."""
    if not row.get("joined"):
        return set()
    starts = [word[1] for word in row[key]]
    cuts = row.get("text_skipped_before_clip", range(1, len(row["clips"])))
    return {bisect_left(starts, row["clips"][clip][0]) - 1 for clip in cuts}
