"""Everything that `run` makes of one input, and the files that it becomes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from earmark._base.files import write_text
from earmark._base.meanwhile import meanwhile
from earmark.formats import Heading, Outline, Passage, encode_transcript
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.subtitles import Subtitles
    from earmark.summary import Summary

ENDINGS = ("txt", "json", "srt", "vtt", "summary.md", "digest.mp3", "html")


@dataclass(frozen=True)
class Result:
    transcript: Transcript
    subtitles: "Subtitles"
    summary: "Summary"
    stem: str  # the input's name, which the files take

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write every output into the folder, and return the files. There is a digest only with a recording."""
        return self.write({ending: Path(path, f"{self.stem}.{ending}") for ending in ENDINGS})

    def write(self, files: Mapping[str, Path]) -> list[Path]:
        """Write the output of each of the `ENDINGS` to its file."""
        self.transcript.save(files["json"])  # first, since the rest can be made again from it
        playable = self.transcript.audio and self.summary.sentences
        with meanwhile(lambda: self.summary.save(files["digest.mp3"]) if playable else None) as digest:
            self.transcript.save(files["txt"])
            self.subtitles.save(files["srt"])
            self.subtitles.save(files["vtt"])
            self.summary.save(files["summary.md"])
            write_text(files["html"], self._page(files["html"].parent))
        digest.result()
        return [file for ending, file in files.items() if playable or ending != "digest.mp3"]

    def _page(self, folder: Path) -> str:
        from earmark.page import render_page

        audio = self.transcript.lasting_audio
        media = Path(os.path.relpath(audio, folder.resolve())).as_posix() if audio else None
        return render_page(self.transcript, self.summary, title=self.stem, media=media, subtitles=self.subtitles)


def word_document(transcript: Transcript, summary: "Summary", title: str) -> bytes:
    """The transcript as a .docx file, under its summary and its chapters' titles."""
    sentences = [Passage(sentence.text, sentence.start, sentence.speaker) for sentence in summary.sentences]
    chapters = [Heading(chapter.title, chapter.first) for chapter in summary.chapters]
    return encode_transcript(transcript, "docx", Outline(title, sentences, chapters))
