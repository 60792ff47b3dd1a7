"""Whisper's tokens: the prompts that steer it, and the text that its tokens spell."""

import json
import logging
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from earmark.recognition.recognizer import Hints, model_code
from earmark.recognition.whisper.tokenizer import read_tokenizer

MAX_TOKENS = 448  # the prompt's and the text's together
_MAX_HINT = 160

log = logging.getLogger(__name__)


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = read_tokenizer(folder)
        self._tokenizer.encode_special_tokens = True  # "<|en|>" in a user's prompt is text
        special = {token.content: index for index, token in self._tokenizer.get_added_tokens_decoder().items()}
        self.end = special["<|endoftext|>"]  # text tokens lie below it, and all others above
        self.start = special["<|startoftranscript|>"]
        self.no_speech = special.get("<|nospeech|>") or special["<|nocaptions|>"]
        self._previous, self._task = special["<|startofprev|>"], special["<|transcribe|>"]
        self._no_times = special["<|notimestamps|>"]
        self.multilingual = self.end > 50256
        languages = {name[2:-2]: index for name, index in special.items() if re.fullmatch(r"<\|[a-z]{2,3}\|>", name)}
        self.languages = languages if self.multilingual else {"en": languages["en"]}
        suppressed = json.loads((folder / "config.json").read_bytes()).get("suppress_ids") or ()
        self.suppressed = [token for token in suppressed if 0 <= token < self.end]

    def prompt(self, language: str, hint: str = "") -> list[int]:
        """What the decoder reads first; `hint` poses as the text before. Of a long one the end is kept."""
        before = [self._previous, *self.encode(hint)[-_MAX_HINT:]] if hint.strip() else []
        task = [self.languages[model_code(language)], self._task] if self.multilingual else []
        return [*before, self.start, *task, self._no_times]

    @lru_cache(maxsize=8)  # noqa: B019 - a vocabulary lasts as long as the process; this gives one notice
    def hint(self, hints: Hints) -> str:
        """The user's names as a list, and then their prompt."""
        names = ", ".join(hints.hotwords) + "." if hints.hotwords else ""
        hint = f"{names} {hints.prompt}".strip()
        if len(self.encode(hint)) > _MAX_HINT:
            log.warning("the hotwords and the prompt are over %d tokens long: only their end is used", _MAX_HINT)
        return hint

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(" " + " ".join(text.split()), add_special_tokens=False).ids)

    def pieces(self, tokens: Sequence[int]) -> list[tuple[str, int, int]]:
        """The text of `tokens[first:stop]`, with both indexes, for the shortest runs that spell whole characters."""
        pieces, first = [], 0
        for stop in range(1, len(tokens) + 1):
            text = self._tokenizer.decode(tokens[first:stop])
            if not text.endswith("\ufffd") or stop == len(tokens):
                pieces.append((text.replace("\ufffd", ""), first, stop))
                first = stop
        return pieces
