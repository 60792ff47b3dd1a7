"""What a neural model is trained on: a recipe in TOML, or the user's own texts."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from earmark.errors import InputError
from earmark.formats import load_transcript
from earmark.languages.tokens import split_words
from earmark.scoring.alignment import carry_marks
from earmark.training.corpora import read_rows, read_speech, read_texts
from earmark.training.neural.windows import SpeechSource, TextSource
from earmark.transcript import Transcript

BASE = "FacebookAI/xlm-roberta-base"
_SPOILT = 50  # words before a cut, which falls at different words of the reference and of what was heard


@dataclass(frozen=True)
class Corpus:
    path: Path
    language: str = "en"
    words: str | None = None  # the key of its timed words; None for its text
    whisper: str | None = None  # or the model that is to hear its recordings
    start: int = 0  # the first word to take from each document; below zero, counted from its end
    most: int = 10**9  # words to take from each document
    weight: float = 1.0  # with the heads
    share: float = 1.0  # of the encoder's windows
    verbatim: bool = False

    def source(self, work: Path) -> SpeechSource:
        if not (recordings := [each.words for each in self.transcripts(work) if each.timed]):
            raise InputError(f"{self.path} holds no timed words: name their key with `words` in the recipe")
        return SpeechSource(recordings, self.share, self.verbatim)

    def transcripts(self, work: Path) -> Iterator[Transcript]:
        """With the reference's marks."""
        if self.whisper:
            found = self._heard(work)
        elif self.words:
            found = read_speech(self.path, self.words)
        else:
            found = (Transcript(tuple(split_words(text))) for text in read_texts(self.path))
        return (replace(each, words=each.words[self.start :][: self.most], segments=()) for each in found if each.words)

    def _heard(self, work: Path) -> Iterator[Transcript]:
        from earmark.audio.decoding import open_recording
        from earmark.recognition import recognize

        for row in read_rows(self.path):
            audio = self.path.parent / row["audio"]
            saved = work / "heard" / self.path.parent.name / f"{audio.stem}.json"
            if not saved.exists():
                recognize(open_recording(audio), model=str(self.whisper), language=self.language).save(saved)
            enough = self.start + self.most + _SPOILT if self.start >= 0 else None
            words = carry_marks(split_words(row["text"])[:enough], load_transcript(saved).words[:enough])
            yield Transcript(tuple(words), audio=audio)


@dataclass(frozen=True)
class Recipe:
    text: Sequence[TextSource]  # for the encoder; without any, that of `start` stays as it is
    languages: Sequence[str]
    timed: Sequence[Corpus] = ()  # for the encoder too, which then hears timing
    speech: Sequence[Corpus] = ()  # for the heads; without any, those of `start` serve, or the shipped ones
    dev: Sequence[Corpus] = ()  # for the biases
    base: str = BASE  # a hub name or a folder
    start: Path | None = None  # a model trained from that base, to go on from


def read_recipe(path: Path, data: Path) -> Recipe:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        for name in ("timed", "speech", "dev"):
            table[name] = [Corpus(**entry | {"path": data / entry["path"]}) for entry in table.get(name, ())]
            for corpus in table[name]:
                corpus.path.stat()  # now, not after hours of training
        table["text"] = [TextSource(read_texts(data / entry.pop("path")), **entry) for entry in table.get("text", ())]
        if "start" in table:
            table["start"] = Path(table["start"])
        if not table["text"] and (table["timed"] or "start" not in table):
            raise ValueError("it has no `text` to train the encoder on")
        return Recipe(**table)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path} is not a recipe for a neural model: {error}") from error
