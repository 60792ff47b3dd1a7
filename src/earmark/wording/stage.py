"""The wording stage: it records how each spoken word is shown, and changes nothing that was said."""

import logging
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from earmark.languages import language_for, language_of
from earmark.transcript import Mark, Transcript, Word
from earmark.wording.clean import clean_read
from earmark.wording.clean.fillers import without_fillers
from earmark.wording.draft import tokens_of, worded
from earmark.wording.figures import with_figures
from earmark.wording.glossary import Glossary
from earmark.wording.respelling import Changes, Respeller, respeller_for
from earmark.wording.typography import set_signs

if TYPE_CHECKING:
    from earmark.settings.wording import WordingSettings

log = logging.getLogger(__name__)

_SAMPLE = 20_000  # words
_RAW_SENTENCE = 50  # words: with fewer stops than this allows, nobody has punctuated a text
_RAW_CAPITALS = 20  # words: with fewer capitals than one in these, nobody has cased it
_RAW_FILLERS = 200  # words: with more fillers than one in these, nobody has tidied it


def apply_wording(transcript: Transcript, settings: "WordingSettings", *, clean_by_default: bool) -> Transcript:
    """As the settings ask. Where they ask for nothing, a transcript that has its wording already keeps it."""
    has_wording = any(word.shown is not None for word in transcript.words)
    if settings.wording is None and settings.glossary is None and (has_wording or not clean_by_default):
        return transcript
    glossary = Glossary.read(settings.glossary) if settings.glossary else None
    was_clean = any(word.shown == "" for word in transcript.words)
    clean = settings.wording == "clean" if settings.wording else clean_by_default or was_clean
    return reword(transcript, clean=clean, glossary=glossary)


def is_unedited(transcript: Transcript, *, written: bool) -> bool:
    """Whether these words, before they are punctuated, are speech that nobody has edited.

    `written` says that they came from a text, which a person may have made, and not from a recogniser's own file.
    Subtitles are known by their layout, and count as finished once they have their stops.
    """
    words = transcript.words
    laid_out = any(word.layout for word in words)
    if not (written or laid_out):
        return True
    spoken = [word for word in words if word.tag is None]
    language = language_for(language_of(transcript))
    if sum(word.ends_sentence for word in spoken) * _RAW_SENTENCE < len(spoken):
        # Chinese subtitles are finished without stops, and so are lines that open with capitals.
        capitals = sum(word.text[0].isupper() for word in spoken)
        return not laid_out or (language.cased and capitals * _RAW_CAPITALS < len(spoken))
    tokens = tokens_of(spoken[:_SAMPLE], language)
    fillers = len(tokens) - len(without_fillers(tokens, language, asked=False))
    return not laid_out and fillers * _RAW_FILLERS > len(tokens)


def reword(transcript: Transcript, *, clean: bool = True, glossary: Glossary | None = None) -> Transcript:
    """With every word's `shown` set afresh from what was said. The glossary's changes are listed in a notice."""
    changes = Changes()
    words = reworded(transcript.words, language_of(transcript), clean=clean, glossary=glossary, changes=changes)
    report_changes(changes)
    return transcript.with_words(words)


def reworded(
    words: Sequence[Word], tag: str, *, clean: bool, glossary: Glossary | None, changes: Changes
) -> list[Word]:
    """Nothing reaches across a change of speaker or of language, nor across a sound, music or a turn."""
    result: list[Word] = []
    respellers: dict[str, Respeller] = {}
    for (_, own_tag, not_speech), group in groupby(words, lambda word: (word.speaker, word.language, word.tag)):
        run = list(group)
        if not_speech:
            result += run
            continue
        language = language_for(own_tag or tag)
        tokens = tokens_of(run, language)
        if clean:
            tokens = clean_read(tokens, language, asked=bool(result) and result[-1].kind == Mark.QUESTION)
        if glossary:
            if language.code not in respellers:
                respellers[language.code] = respeller_for(glossary, language)
            tokens = respellers[language.code].respell(tokens, changes)
        if clean:
            tokens = with_figures(tokens, own_tag or tag)
            set_signs(tokens, language)
        result += worded(run, tokens)
    return result


def report_changes(changes: Changes) -> None:
    if changes:
        listed = (
            f"{heard} → {right}" + f" ({count} times)" * (count > 1) for (heard, right), count in changes.most_common()
        )
        log.warning("the glossary changed %s", ", ".join(listed))
