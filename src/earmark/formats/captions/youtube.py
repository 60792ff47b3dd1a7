"""YouTube's json3 captions. Automatic ones give each word's start, in milliseconds from its line's."""

from collections.abc import Sequence

from earmark.formats.assembly import assemble, said
from earmark.formats.clock import read_time
from earmark.formats.documents import Document, one_document
from earmark.transcript import Transcript
from earmark.words.tokens import Token


def claims(document: Document) -> bool:
    events = document.get("events")
    return "wireMagic" in document or (isinstance(events, list) and "tStartMs" in str(events[:2]))


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    events = one_document(documents, recording).get("events") or []
    events = [event for event in events if any(part.get("utf8", "").strip() for part in event.get("segs") or ())]
    starts = [read_time(event.get("tStartMs", 0), 1000) for event in events]
    utterances = []
    for event, start, following in zip(events, starts, [*starts[1:], None], strict=False):
        end = round(start + read_time(event.get("dDurationMs", 0), 1000), 3)
        if "wWinId" in event and following is not None and start < following < end:
            end = following  # a rolling line stays on screen while the next is spoken
        texts = [part.get("utf8", "") for part in event["segs"]]
        offsets = [part.get("tOffsetMs", None if i else 0) for i, part in enumerate(event["segs"])]
        tokens = [
            Token(text, None if offset is None else round(start + read_time(offset, 1000), 3))
            for text, offset in zip(texts, offsets, strict=True)
        ]
        timed = any(offsets)
        utterances.append(said("".join(texts), tokens[0].start, end, None, tokens if timed else ()))
    return assemble(utterances)
