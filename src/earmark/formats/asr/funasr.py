"""FunASR: the results of `AutoModel.generate`, and its server's messages.

It gives a start and an end, in milliseconds, for each Chinese character or foreign word, but not the words themselves.
"""

import json
from collections.abc import Sequence
from typing import Any

from earmark.formats.asr.whisper import SPECIAL_TOKEN
from earmark.formats.assembly import Utterance, assemble, choose_recording, cut_at_pauses, said, space_between
from earmark.formats.clock import optional_time, read_time
from earmark.formats.documents import Document, field
from earmark.transcript import Transcript, Word


def claims(document: Document) -> bool:
    if any(key in document for key in ("sentence_info", "stamp_sents", "wav_name")):
        return True
    stamps = document.get("timestamp")
    is_pairs = isinstance(stamps, list) and (isinstance(stamps[0], list) if stamps else "key" in document)
    return "text" in document and is_pairs


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    recordings: dict[str, list[Document]] = {}
    for document in documents:
        if document.get("mode") != "2pass-online":  # a guess, which the second pass corrects
            recordings.setdefault(str(field(document, "key", "wav_name")), []).append(document)
    results = choose_recording(recordings, recording) if recordings else []
    return assemble([utterance for result in results for utterance in _utterances(result)])


def _utterances(result: Document) -> list[Utterance]:
    if sentences := result.get("sentence_info"):
        return [_sentence(each) for each in sentences]
    if "timestamp" not in result and result.get("stamp_sents"):
        return [_sentence(each) for each in result["stamp_sents"]]
    return cut_at_pauses(_timed(_sentence({"text": result["text"]}).words, result.get("timestamp")))


def _sentence(sentence: Document) -> Utterance:
    if "text_seg" in sentence:
        text = sentence["text_seg"] + sentence.get("punc", "")
    else:
        text = field(sentence, "text", "sentence")
    text = " ".join(text) if isinstance(text, list) else text
    start, end = (optional_time(sentence.get(key), 1000) for key in ("start", "end"))
    words = said(SPECIAL_TOKEN.sub("", text), speaker=sentence.get("spk")).words
    return Utterance(_timed(_unspaced(words), field(sentence, "timestamp", "ts_list")), start, end)


def _unspaced(words: list[Word]) -> list[Word]:
    """Without a punctuation model, it writes a space after every character."""
    joined = words[:1]
    for word in words[1:]:
        joined.append(word._replace(space=word.space and space_between(joined[-1].written, word.written)))
    return joined


def _timed(words: list[Word], stamps: Any) -> list[Word]:
    """Where numbers were rewritten as digits, the counts differ, and each word takes its share of the stamps."""
    stamps = json.loads(stamps or "[]") if isinstance(stamps, str) else stamps  # the server sends the list as text
    if not stamps:
        return words
    timed = []
    for i, word in enumerate(words):
        first = i * len(stamps) // len(words)
        last = max(first, (i + 1) * len(stamps) // len(words) - 1)
        start, end = read_time(stamps[first][0], 1000), read_time(stamps[last][1], 1000)
        timed.append(word._replace(start=start, end=end, estimated=len(stamps) != len(words)))
    return timed
