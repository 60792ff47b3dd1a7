"""Everything that `run` makes of one input, and the files that it becomes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from earmark._base.files import write_text
from earmark._base.meanwhile import meanwhile
from earmark.formats import Heading, Outline, Passage, encode_transcript
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.subtitles import Subtitles
    from earmark.summary import Summary

ENDINGS = ("txt", "json", "srt", "vtt", "summary.md", "digest.mp3", "html")
PAGE_SOUND = "sound.mp3"  # a further ending, for a recording that is temporary, or that a browser would not play


@dataclass(frozen=True)
class Result:
    transcript: Transcript
    subtitles: "Subtitles"
    summary: "Summary"
    stem: str  # the input's name, which the files take

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write every output into the folder, and return the files. There is a digest only with a recording."""
        return self.write({ending: Path(path, f"{self.stem}.{ending}") for ending in (*ENDINGS, PAGE_SOUND)})

    def write(self, files: Mapping[str, Path]) -> list[Path]:
        """Write the output of each of the `ENDINGS` to its file, and `PAGE_SOUND` if the page needs it."""
        self.transcript.save(files["json"])  # first, since the rest can be made again from it
        has_digest = self.transcript.audio and self.summary.sentences
        with meanwhile(lambda: self.summary.save(files["digest.mp3"]) if has_digest else None) as digest:
            self.transcript.save(files["txt"])
            self.subtitles.save(files["srt"])
            self.subtitles.save(files["vtt"])
            self.summary.save(files["summary.md"])
            has_page_sound = self._write_page(files["html"], files[PAGE_SOUND])
        digest.result()
        is_written = {"digest.mp3": has_digest, PAGE_SOUND: has_page_sound}
        return [file for ending, file in files.items() if is_written.get(ending, True)]

    def _write_page(self, page: Path, sound: Path) -> bool:
        """Returns whether it plays a copy of the sound."""
        from earmark.page import render_page

        transcript, media, signals = self.transcript, None, None
        if audio := transcript.lasting_audio:
            media = Path(os.path.relpath(audio, page.parent.resolve())).as_posix()
        if transcript.audio and transcript.timed and (signals := _copy_sound(transcript, sound)):
            media = f"{self.stem}.{PAGE_SOUND}"
        subtitles = self.subtitles
        write_text(
            page,
            render_page(transcript, self.summary, title=self.stem, media=media, signals=signals, subtitles=subtitles),
        )
        return signals is not None


def _copy_sound(transcript: Transcript, path: Path) -> dict[str, Any] | None:
    """Save the sound, unless a browser can play it from the recording, and give the page's signals for the copy."""
    from earmark.audio.decoding import recording_of
    from earmark.page.signals import needs_own_sound, recording_signals
    from earmark.summary.digest import save_span

    recording = recording_of(transcript)
    if transcript.lasting_audio and not needs_own_sound(recording):
        return None
    save_span(recording, 0, recording.duration, path)
    return recording_signals(recording) | {"otherTrack": False}


def word_document(transcript: Transcript, summary: "Summary", title: str) -> bytes:
    """The transcript as a .docx file, under its summary and its chapters' titles."""
    sentences = [Passage(sentence.text, sentence.start, sentence.speaker) for sentence in summary.sentences]
    chapters = [Heading(chapter.title, chapter.first) for chapter in summary.chapters]
    return encode_transcript(transcript, "docx", Outline(title, sentences, chapters))
