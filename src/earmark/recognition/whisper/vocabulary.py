"""Whisper's tokens: the prompts that steer it, and the text that its tokens spell."""

import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from earmark.errors import OptionError
from earmark.languages import code_of

MAX_TOKENS = 448  # the prompt's and the text's together
_MAX_HINT = 160
_WHISPER_CODES = {"nb": "no", "jv": "jw", "fil": "tl", "iw": "he"}

log = logging.getLogger(__name__)


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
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

    def code(self, language: str) -> str:
        """Whisper's name for a language tag."""
        code = _WHISPER_CODES.get(code_of(language), code_of(language))
        if code not in self.languages:
            raise OptionError(
                f"the model does not know the language '{language}': use {', '.join(sorted(self.languages))}"
            )
        return code

    def prompt(self, language: str, hint: str = "") -> list[int]:
        """What the decoder reads first; `hint` poses as the text before. Of a long one the end is kept."""
        before = [self._previous, *self.encode(hint)[-_MAX_HINT:]] if hint.strip() else []
        task = [self.languages[self.code(language)], self._task] if self.multilingual else []
        return [*before, self.start, *task, self._no_times]

    def hint(self, prompt: str | None, hotwords: str | None) -> str:
        """The user's names as a list, and then their prompt."""
        names = [name.strip() for name in re.split("[,;\n，、；]", hotwords or "") if name.strip()]
        hint = f"{', '.join(names)}{'.' * bool(names)} {prompt or ''}".strip()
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
