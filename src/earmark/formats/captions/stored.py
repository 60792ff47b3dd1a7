"""A subtitle file's layouts in earmark's JSON: its cues stand once in a table, to which each word points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from earmark.formats.clock import read_time
from earmark.formats.documents import Document
from earmark.transcript import Face, Layout, Place, Setting, Sheet, Word

Settings = dict[int, Setting]  # by number


def _changed(record: NamedTuple) -> Document:
    """The fields that are not at their defaults."""
    defaults = record._field_defaults
    return {name: value for name, value in record._asdict().items() if name not in defaults or value != defaults[name]}


def sheet_object(words: Sequence[Word]) -> Document | None:
    """The table, if the words came from a subtitle file."""
    settings = {word.layout.setting.number: word.layout.setting for word in words if word.layout}
    if not settings:
        return None
    cues = []
    for setting in settings.values():
        entry = _changed(setting)
        del entry["sheet"]
        if setting.place:
            entry["place"] = _changed(setting.place)
        cues.append(entry)
    return _changed(next(iter(settings.values())).sheet) | {"cues": cues}


def layout_object(layout: Layout) -> Document:
    entry: Document = {"cue": layout.setting.number}
    if layout.line:
        entry["line"] = layout.line
    if layout.faces:
        entry["faces"] = [{"from": offset, **_changed(face)} for offset, face in layout.faces]
    if layout.label:
        entry["label"] = layout.label
    return entry


def read_settings(entry: Document | None) -> Settings:
    if not entry:
        return {}
    sheet = Sheet(
        format=str(entry["format"]),
        header=str(entry.get("header", "")),
        language=str(entry.get("language", "")),
        frame_rate=min(max(float(entry.get("frame_rate", 0)), 0), 1000),
        drop_frame=bool(entry.get("drop_frame")),
        origin=read_time(entry.get("origin", 0)),
    )
    settings = [_setting(cue, sheet) for cue in entry["cues"]]
    return {setting.number: setting for setting in settings}


def _setting(entry: Document, sheet: Sheet) -> Setting:
    return Setting(
        number=int(entry["number"]),
        start=read_time(entry["start"]),
        end=read_time(entry["end"]),
        sheet=sheet,
        place=_place(entry["place"]) if "place" in entry else None,
        markup=str(entry.get("markup", "")),
        fields=" ".join(str(entry.get("fields", "")).splitlines()),
        paired=bool(entry.get("paired")),
        heading=str(entry.get("heading", "")).replace("-->", ""),
    )


def _place(entry: Document) -> Place:
    anchor = int(entry.get("anchor", Place().anchor))
    if not 1 <= anchor <= 9:
        raise ValueError(f"{anchor} is no anchor from 1 to 9")
    return Place(anchor, _share(entry.get("x")), _share(entry.get("y")))


def _share(value: Any) -> float | None:
    return None if value is None else min(1.0, max(0.0, float(value)))


def read_layout(entry: Document, settings: Settings) -> Layout:
    faces = tuple((int(face["from"]), _face(face)) for face in entry.get("faces", ()))
    return Layout(settings[entry["cue"]], int(entry.get("line", 0)), faces, str(entry.get("label", "")))


def _face(entry: Document) -> Face:
    colour = f"{int(entry['colour'], 16) & 0xFFFFFF:06X}" if entry.get("colour") else ""
    return Face(bool(entry.get("italic")), bool(entry.get("bold")), bool(entry.get("underline")), colour)
