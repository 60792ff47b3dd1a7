"""Google Cloud Speech-to-Text, v1 and v2, with keys in either case, bare or inside a long-running operation."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from earmark.formats.assembly import Utterance, assemble, choose_recording, from_tokens, said, token
from earmark.formats.clock import optional_time
from earmark.formats.documents import Document, field
from earmark.transcript import Transcript
from earmark.words.tokens import Token


def claims(document: Document) -> bool:
    if isinstance(document.get("response"), dict):
        return "results" in document["response"]
    results = document.get("results")
    if isinstance(results, dict):
        return any(str(key).startswith("gs://") for key in results)
    entries = results if isinstance(results, list) else [document]
    choices = [each.get("alternatives") for each in entries[:20] if isinstance(each, dict)]
    firsts = [each[0] for each in choices if isinstance(each, list) and each and isinstance(each[0], dict)]
    return any("transcript" in best or "words" in best for best in firsts) or "totalBilledTime" in document


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    results = [result for document in documents for result in _results(document, recording)]
    if any(field(result, "isFinal", "is_final") or result.get("stability") for result in results):  # a stream
        results = [result for result in results if field(result, "isFinal", "is_final")]
    channels: dict[Any, list[Document]] = {}
    for result in results:
        channels.setdefault(field(result, "channelTag", "channel_tag") or None, []).append(result)
    heard = [_channel(own, tag if len(channels) > 1 else None) for tag, own in channels.items()]
    languages = (field(result, "languageCode", "language_code") for result in results)
    return assemble(chain.from_iterable(heard), next(filter(None, languages), None))


def _results(document: Document, recording: str | None) -> list[Document]:
    document = document.get("response", document)
    results = document.get("results", [document] if "alternatives" in document else [])
    if isinstance(results, dict):  # v2's batches, by the address of each recording
        entry = choose_recording(results, recording)
        results = (field(entry, "inlineResult", "inline_result") or entry)["transcript"]["results"]
    return list(results)


def _channel(results: list[Document], speaker: Any) -> list[Utterance]:
    firsts = [(result.get("alternatives") or [{}])[0] for result in results]
    lists = [best.get("words") or [] for best in firsts]
    # With diarisation, the last result gives every word again, this time with its speaker.
    earliest = next((own[0] for own in lists[:-1] if own), None)
    if earliest and lists[-1] and (again := _token(lists[-1][0])).speaker and again.start == _token(earliest).start:
        return from_tokens([_token(word) for word in lists[-1]])
    utterances, clock = [], 0.0
    for result, best, own in zip(results, firsts, lists, strict=True):
        end = _time(field(result, "resultEndTime", "result_end_time", "resultEndOffset", "result_end_offset"))
        text = best.get("transcript") or ""
        if own:
            utterances += from_tokens([_token(word) for word in own], text, speaker)
        elif text.strip():
            utterances.append(said(text, None if end is None else clock, end, speaker))
        clock = end or clock
    return utterances


def _token(word: Document) -> Token:
    start = _time(field(word, "startTime", "start_time", "startOffset", "start_offset"))
    end = _time(field(word, "endTime", "end_time", "endOffset", "end_offset"))
    speaker = word.get("speakerLabel") or word.get("speaker_label") or word.get("speakerTag") or word.get("speaker_tag")
    if start is None and end is not None:  # protocol buffers leave out a zero
        start = 0.0
    text = word.get("word", "").partition("|")[0]  # a Japanese word comes with its reading
    return token(text, start, end, speaker or None, word.get("confidence") or None)


def _time(value: Any) -> float | None:
    if isinstance(value, dict):
        value = float(value.get("seconds") or 0) + float(value.get("nanos") or 0) / 1e9
    return optional_time(value)
