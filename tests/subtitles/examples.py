"""Subtitle files for tests."""

from earmark.formats.clock import stamp


def srt(*cues):
    """From rows of (start, end, text)."""
    return "".join(
        f"{number}\n{stamp(start, ',')} --> {stamp(end, ',')}\n{text}\n\n"
        for number, (start, end, text) in enumerate(cues, 1)
    )


FINISHED_CUES = (
    (1, 3, "[door slams]"),
    (3.2, 6, "- Where were you?\n- At the docks."),
    (6.2, 8, "{\\an8}[phone ringing]"),
    (8.2, 10, "<i>Hello?</i>"),
    (11, 14, "♪ Row me over the river ♪\n♪ Row me home again ♪"),
    (15, 18, "本节课讲这个函数\nThis lesson covers the function."),
)
FINISHED = srt(*FINISHED_CUES)
