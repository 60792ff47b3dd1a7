"""Words from a live stream, a line at a time, by the readers that read files. A bad line costs only itself."""

import json
import logging
import re
from collections.abc import Callable

from earmark.errors import InputError
from earmark.formats import sources
from earmark.formats.clock import CLOCK
from earmark.formats.faults import naming
from earmark.formats.readers import is_laid_out, parse_documents, parse_text
from earmark.transcript import Transcript, Word, mark_class

log = logging.getLogger(__name__)
LONGEST_MESSAGE = 1 << 22  # characters
_NAME = "the stream"
_LINE = "a line of the stream"
_JSON_OPENING = re.compile(r'[\s\[,]*\{\s*(?:["}]|$)|\[\s*\]?$')
_JSON_LINE = re.compile(r'\s|["{}\[\],]')  # how a later line of a message starts
_JSON_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}]')
_TIMING = re.compile(rf"\s*-?{CLOCK}\s*-->\s*{CLOCK}")
_BANNER = re.compile(r".{0,60}(?:\.\.\.|…)|\W+|(?:LOG|WARNING|INFO)\b.*|.*\bCtrl[+-]C\b.*")


class StreamReader:
    """Takes lines of text, JSON in any tool's layout, or SRT or WebVTT, and gives the words that are final.

    A mark that comes by itself, after its word has been given, is a `Word` with no text.
    """

    def __init__(self) -> None:
        self.damaged = 0  # lines and messages that were skipped
        self._take: Callable[[str], list[Word]] = self._text_line
        self._held: list[str] = []  # lines that make sense only with later ones
        self._size = 0  # of the JSON among them
        self._depth = 0  # braces open in it
        self._begun = False
        self._speakers: set[str] = set()
        self._last: list[tuple[str, float | None]] = []

    def feed(self, line: bytes) -> list[Word]:
        try:
            with naming(_LINE):
                text = sources.decode(line, _LINE)
        except InputError as error:
            return self._skip(str(error))
        return [word for each in text.removesuffix("\n").split("\n") for word in self._take(each)]

    def close(self) -> list[Word]:
        """The words of the lines that were still held."""
        if self._take == self._json_line:
            return self._drop_message()
        if self._take == self._cue_line:
            return self._cue_line("")
        return self._words(parse_text, self._release("\n"))

    def _text_line(self, line: str) -> list[Word]:
        """Any line may turn out to open JSON or cues, and then what was held was a banner or a cue's number."""
        bare = line.strip()
        if _JSON_OPENING.match(bare) or _TIMING.match(bare) or bare.startswith("WEBVTT"):
            self._held.clear()
            self._take = self._json_line if bare[0] in "{[," else self._cue_line
            return self._take(line)
        if not self._begun and is_laid_out(bare) and not self._is_whole(bare):
            self._take = self._file_line
            self._held.clear()
            return self._take(line)
        if not self._begun and (not bare or bare.isdigit() or _BANNER.fullmatch(bare)) and len(self._held) < 100:
            self._held.append(line)
            return []
        self._begun = True
        return [*self._words(parse_text, self._release("\n")), *self._spoken_line(line)]

    def _spoken_line(self, line: str) -> list[Word]:
        """One line seldom shows that its label is a name, so a name that has been a speaker's stays one."""
        name, colon, rest = line.strip().partition(":")
        if colon and name in self._speakers:
            line = f"[{name}]:{rest}"
        words = self._words(parse_text, line)
        self._speakers.update(word.speaker for word in words[:1] if word.speaker)
        return words

    @staticmethod
    def _is_whole(line: str) -> bool:
        """Whether a line in some format has words by itself, as CTM's do, and is no header."""
        try:
            return bool(parse_text(line, _NAME).words)
        except InputError:
            return False

    def _file_line(self, line: str) -> list[Word]:
        """A format with a header, such as ASS or a table, is read whole when it ends."""
        self._held.append(line)
        self._size += len(line)
        if self._size > sources.LARGEST:
            raise InputError(f"{_NAME} is over {sources.LARGEST >> 20} MB, in a format that is read whole")
        return []

    def _cue_line(self, line: str) -> list[Word]:
        """A cue runs from its times to a blank line. Numbers, names and notes stand outside it."""
        if _TIMING.match(line):
            if self._held and self._held[-1].strip().isdigit():  # no blank line came before this cue's number
                self._held.pop()
            words = self._cue_line("")
            self._held.append(line)
            return words
        if line.strip() and "-->" not in line and 0 < len(self._held) < 100:
            self._held.append(line)
            return []
        if "-->" in line:
            self._skip(f"{_NAME} has times that cannot be read: {line.strip():.60}")
        cue = self._release("\n")
        return self._words(parse_text, f"WEBVTT\n\n{cue}\n") if cue else []

    def _json_line(self, line: str) -> list[Word]:
        """Objects may share a line or run over many, and a list's brackets around them are passed over."""
        starts_afresh = line.startswith("{") and self._held and not self._held[-1].rstrip().endswith(("[", ","))
        if line and (starts_afresh or not _JSON_LINE.match(line) or self._size > LONGEST_MESSAGE):
            self._drop_message()
        if not self._depth and line.strip(" \t[],") and not _JSON_OPENING.match(line.strip()):
            return self._skip(f"{_NAME} has a line that is no JSON: {line.strip():.60}")
        words, first = [], 0
        for brace in _JSON_BRACE.finditer(line):
            if brace[0] == "{":
                first = first if self._depth else brace.start()
                self._depth += 1
            elif brace[0] == "}" and self._depth:
                self._depth -= 1
                if not self._depth:
                    words += self._message(self._release(" ") + line[first : brace.end()])
        if self._depth:
            self._held.append(line[first:])
            self._size += len(line)
        return words

    def _message(self, message: str) -> list[Word]:
        words = self._words(_parse_message, message)
        said = [(word.text.lower(), word.start) for word in words]
        if words and words[0].start is not None and said == self._last:  # AssemblyAI repeats a turn with its marks
            return []
        self._last = said or self._last
        return words

    def _drop_message(self) -> list[Word]:
        self._depth = 0
        message = " ".join(self._release(" ")[:200].split())
        return self._skip(f"{_NAME} has a message that is cut short: {message:.60}") if message else []

    def _release(self, joint: str) -> str:
        text = joint.join(self._held)
        self._held, self._size = [], 0
        return text

    def _words(self, parse: Callable[[str, str], Transcript], text: str) -> list[Word]:
        if not text.strip():
            return []
        try:
            words = list(parse(text, _NAME).words)
        except InputError as error:
            return self._skip(str(error))
        return _with_opening_mark(words) if words else []

    def _skip(self, cause: str) -> list[Word]:
        self.damaged += 1
        log.warning("skipped, since %.200s", cause)
        return []


def _parse_message(message: str, name: str) -> Transcript:
    try:
        document = json.loads(message, strict=False)
    except (ValueError, RecursionError):
        raise InputError(f"{name} has a message that is not valid JSON: {' '.join(message.split()):.60}") from None
    is_guess = document.get("is_final", document.get("isFinal", document.get("final"))) is False
    if is_guess and document.get("mode") not in ("offline", "2pass-offline"):  # FunASR means: not the last
        return Transcript()
    return parse_documents([document], name)


def _with_opening_mark(words: list[Word]) -> list[Word]:
    """A file's reader finds no word for a mark that opens its text, and takes it for a word or for opening signs."""
    first = words[0]
    signs = (first.lead or first.text).strip()
    if signs.strip(",.;:!?，。、；：！？") or signs.startswith("..") or not mark_class(signs):
        return words
    mark = first._replace(text="", lead="", mark=signs)
    return [mark, first._replace(lead=""), *words[1:]] if first.lead else [mark, *words[1:]]
