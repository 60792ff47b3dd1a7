"""A Word document: the summary, then the transcript by chapters, in styles that an editor can change."""

import io
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from earmark.formats.captions.markup import NOT_IN_XML
from earmark.formats.clock import short_stamp
from earmark.formats.text.paragraphs import paragraphs
from earmark.languages import language_for
from earmark.transcript import Transcript, join_words
from earmark.words.shown import as_shown

_GREY = "595959"
_LONGEST_PROPERTY = 255  # characters


class Passage(NamedTuple):
    text: str
    start: float | None = None
    speaker: str | None = None


class Heading(NamedTuple):
    title: str
    first: int  # the index of the first spoken word under it


class Outline(NamedTuple):
    """What a document holds beside its transcript."""

    title: str = ""
    summary: Sequence[Passage] = ()
    chapters: Sequence[Heading] = ()


def write(transcript: Transcript, outline: Outline) -> bytes:
    from docx import Document
    from docx.enum.style import WD_STYLE_TYPE
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls, qn
    from docx.shared import RGBColor

    document = Document()
    styles = document.styles
    styles.add_style("Transcript", WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    styles.add_style("Speaker", WD_STYLE_TYPE.CHARACTER).font.bold = True
    styles.add_style("Time", WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor.from_string(_GREY)

    properties = document.core_properties
    properties.title = NOT_IN_XML.sub("", outline.title)[:_LONGEST_PROPERTY]
    properties.author = properties.comments = ""  # the template credits its library
    if transcript.language:
        language = NOT_IN_XML.sub("", transcript.language)[:_LONGEST_PROPERTY]
        properties.language = language
        script = "w:val" if language_for(language).spaced else "w:eastAsia"
        for default in styles.element.iter(qn("w:lang")):  # which picks the spelling checker
            default.set(qn(script), language)

    # `add_paragraph` searches the body and the styles each time, so hours of talk would take minutes.
    body = parse_xml(f"<w:body {nsdecls('w')}>{''.join(_body(transcript, outline))}</w:body>")
    document.element.body[:0] = list(body)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _body(transcript: Transcript, outline: Outline) -> Iterator[str]:
    if outline.title:
        yield _paragraph("Title", Passage(outline.title))
    if outline.summary:
        yield _paragraph("Heading1", Passage(language_for(transcript.language).summary_heading))
        yield from (_paragraph("ListBullet", sentence) for sentence in outline.summary)
    shown = as_shown(transcript)
    titles = _titles(transcript, shown, outline.chapters)
    first = 0
    for words in paragraphs(shown, titles):
        if first in titles:
            yield _paragraph("Heading1", Passage(titles[first]))
        yield _paragraph("Transcript", Passage(join_words(words), words[0].start, words[0].speaker))
        first += len(words)


def _titles(spoken: Transcript, shown: Transcript, chapters: Sequence[Heading]) -> dict[int, str]:
    """By the index of the shown word that each stands before. The two transcripts have the same segments."""
    firsts = [segment.first for segment in spoken.segments]
    return {shown.segments[bisect_right(firsts, first) - 1].first: title for title, first in chapters}


def _paragraph(style: str, passage: Passage) -> str:
    time = "" if passage.start is None else _run(f"[{short_stamp(passage.start)}] ", "Time")
    speaker = _run(f"{passage.speaker}: ", "Speaker") if passage.speaker else ""
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{time}{speaker}{_run(passage.text)}</w:p>'


def _run(text: str, style: str = "") -> str:
    properties = f'<w:rPr><w:rStyle w:val="{style}"/></w:rPr>' if style else ""
    content = escape(NOT_IN_XML.sub("\ufffd", text))
    return f'<w:r>{properties}<w:t xml:space="preserve">{content}</w:t></w:r>'
