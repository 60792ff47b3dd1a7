"""Amazon Transcribe: batch jobs, with speakers or channels, Call Analytics, and streaming events."""

from collections.abc import Iterable, Sequence
from itertools import chain

from earmark.formats.assembly import Utterance, assemble, from_tokens, said, token
from earmark.formats.clock import optional_time
from earmark.formats.documents import Document, field, one_document
from earmark.transcript import Transcript
from earmark.words.tokens import Token


def claims(document: Document) -> bool:
    results = document.get("results")
    batch = isinstance(results, dict) and ("transcripts" in results or "items" in results)
    return batch or isinstance(document.get("TranscriptEvent", document.get("Transcript")), list | dict)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    events = [each.get("TranscriptEvent", each).get("Transcript") for each in documents]
    if isinstance(events[0], dict):
        return assemble([_streamed(r) for event in events for r in event["Results"] if not r.get("IsPartial")])
    document = one_document(documents, recording)
    if "Transcript" in document:
        return assemble([_call_turn(turn) for turn in document["Transcript"]], document.get("LanguageCode"))
    return assemble(_job(document["results"]), document["results"].get("language_code"))


def _job(results: Document) -> Iterable[Utterance]:
    labels = results.get("speaker_labels") or []
    groups = [labels] if isinstance(labels, dict) else labels  # one, or one for each channel
    turns = [turn for group in groups for turn in group.get("segments") or ()]
    speakers = {item.get("start_time"): turn["speaker_label"] for turn in turns for item in turn.get("items") or ()}
    channels = (results.get("channel_labels") or {}).get("channels") or []
    if len(channels) > 1:
        return chain.from_iterable(
            from_tokens(_tokens(each["items"], speakers), "", each["channel_label"]) for each in channels
        )
    if results.get("items"):
        return from_tokens(_tokens(results["items"], speakers))
    return [said(each["transcript"]) for each in results.get("transcripts") or () if each["transcript"]]


def _tokens(items: Sequence[Document], speakers: dict[str | None, str]) -> list[Token]:
    tokens = []
    for item in items:
        best, start = item["alternatives"][0], item.get("start_time")
        speaker = item.get("speaker_label") or speakers.get(start)
        tokens.append(token(best["content"], start, item.get("end_time"), speaker, best.get("confidence")))
    return tokens


def _call_turn(turn: Document) -> Utterance:
    tokens = [
        token(i["Content"], i.get("BeginOffsetMillis"), i.get("EndOffsetMillis"), None, i.get("Confidence"), 1000)
        for i in turn.get("Items") or ()
    ]
    start, end = (None if tokens else optional_time(turn.get(f"{key}OffsetMillis"), 1000) for key in ("Begin", "End"))
    return said(turn.get("Content") or "", start, end, field(turn, "ParticipantRole", "ParticipantId"), tokens)


def _streamed(result: Document) -> Utterance:
    items = result["Alternatives"][0]["Items"]
    tokens = [token(i["Content"], i["StartTime"], i["EndTime"], i.get("Speaker"), i.get("Confidence")) for i in items]
    return said("", speaker=result.get("ChannelId"), tokens=tokens)
