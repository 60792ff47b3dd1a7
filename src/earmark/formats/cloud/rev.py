"""Rev's monologues and streams. Vosk's `vosk-transcriber` writes monologues too, of "terms"."""

from collections.abc import Sequence

from earmark.formats.assembly import Utterance, assemble, from_tokens, token
from earmark.formats.documents import Document, field, one_document
from earmark.transcript import Transcript


def claims(document: Document) -> bool:
    return "monologues" in document or isinstance(document.get("elements"), list)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    if "monologues" not in documents[0]:
        documents = [{"monologues": [each for each in documents if each.get("type", "final") == "final"]}]
    document = one_document(documents, recording)
    names = {each["id"]: each.get("name") for each in document.get("speakers") or ()}
    return assemble([utterance for each in document["monologues"] for utterance in _utterances(each, names)])


def _utterances(monologue: Document, names: dict[int, str | None]) -> list[Utterance]:
    speaker = field(monologue, "speaker", "speaker_id")
    if isinstance(speaker, dict):
        speaker = speaker.get("name") or (None if speaker.get("id") == "unknown" else speaker.get("id"))
    speaker = (
        (monologue.get("speaker_info") or {}).get("display_name")
        or monologue.get("speaker_name")
        or names.get(speaker)
        or speaker
    )
    tokens = [
        token(
            text.strip(),
            each["ts"] if "ts" in each else field(each, "timestamp", "start"),
            each["end_ts"] if "end_ts" in each else field(each, "end_timestamp", "end"),
            speaker,
            each.get("confidence"),
        )
        for each in monologue["terms" if "terms" in monologue else "elements"]
        if (text := each["value" if "value" in each else "text"]) != " "
    ]
    return from_tokens(tokens)
