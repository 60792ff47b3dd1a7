"""Documents with people's summaries, from JSON lines or a folder, and the ROUGE of a ranking of their sentences."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from earmark import api, formats
from earmark._base.files import files_in
from earmark.errors import InputError
from earmark.languages import code_of, language_of
from earmark.scoring.rouge import mean_scores, rouge_scores, rouge_tokens
from earmark.summary.collection.index import Collection
from earmark.summary.document import Document
from earmark.training.corpora import Row, is_corpus, read_rows, sentences_of
from earmark.transcript import Transcript, Word, join_words

MANUAL, RECOGNISED = "TD", "SD"  # the paper's names for the two transcripts of a document
_KEYS = {MANUAL: "sentences", RECOGNISED: "asr_sentences"}
_REFERENCE, _RECOGNISED = ".ref", ".asr"  # in a folder: NAME.ref*.txt and NAME.asr.EXT


@dataclass(frozen=True)
class Item:
    """One transcript, in sentences, with the texts of its reference summaries."""

    transcript: Transcript
    references: Sequence[str]
    _collected: dict[Path, tuple[Document, Collection]] = field(default_factory=dict, init=False)

    @cached_property
    def document(self) -> Document:
        return Document(self.transcript)

    def collected(self, path: Path) -> tuple[Document, Collection]:
        """The collection, and the document with the collection's background in place of the language's."""
        if path not in self._collected:
            document, collection = Document(self.transcript), Collection(path)
            document.background = collection.background(document)
            self._collected[path] = document, collection
        return self._collected[path]

    @cached_property
    def _reference_tokens(self) -> list[list[str]]:
        return [rouge_tokens(text, self.transcript.language) for text in self.references]

    def rouge(self, order: Iterable[int], ratio: float) -> list[float]:
        """ROUGE-1, -2 and -L F of the best segments, the last of them cut so that they hold `ratio` of the words."""
        ours = rouge_tokens(self._cut(order, ratio), self.transcript.language)
        scores = mean_scores([rouge_scores(ours, reference) for reference in self._reference_tokens])
        return [100 * score.f for score in scores.values()]

    def _cut(self, order: Iterable[int], ratio: float) -> str:
        transcript = self.transcript
        left = math.ceil(ratio * len(transcript.words))
        taken: dict[int, Sequence[Word]] = {}
        for index in order:
            taken[index] = transcript.words_of(transcript.segments[index])[:left]
            left -= len(taken[index])
            if not left:
                break
        return " ".join(join_words(taken[index]) for index in sorted(taken))


def read_items(path: Path, language: str | None = None) -> dict[str, list[Item]]:
    """The manual transcripts and, if every document has one, the recognised ones."""
    files = files_in(path)
    documents = [versions for file in filter(is_corpus, files) for versions in _of_rows(file, language)]
    documents += _of_files([file for file in files if not is_corpus(file)], language)
    if not documents:
        raise InputError(f"{path} holds no document with a reference summary, such as talk.txt with talk.ref.txt")
    kinds = [kind for kind in _KEYS if all(kind in versions for versions in documents)]
    return {kind: [versions[kind] for versions in documents] for kind in kinds}


def _of_rows(file: Path, language: str | None) -> Iterator[dict[str, Item]]:
    for number, row in enumerate(read_rows(file), 1):
        try:
            yield _of_row(row, language or row.get("lang"))
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"row {number} of {file} is not a document with summaries: {cause}") from error


def _of_row(row: Row, language: str | None) -> dict[str, Item]:
    transcripts = {kind: sentences_of(row[key], language) for kind, key in _KEYS.items() if row.get(key)}
    manual = transcripts.get(MANUAL) or api.punctuate(api.from_text(row["text"], language))
    sentences = [join_words(manual.words_of(segment)) for segment in manual.segments]
    extracts = [" ".join(sentences[index] for index in extract) for extract in row.get("extracts") or ()]
    references = extracts or row.get("abstracts")
    if not references or not isinstance(references, list) or not all(isinstance(text, str) for text in references):
        raise ValueError('it needs a list of "extracts" or "abstracts"')
    return _items(transcripts | {MANUAL: manual}, references)


def _of_files(files: Sequence[Path], language: str | None) -> Iterator[dict[str, Item]]:
    """Files that have no reference, such as a corpus's own notes, are passed over."""
    roles: dict[Path, dict[str, list[Path]]] = {}
    for file in files:
        suffix = Path(file.stem).suffix.lower()
        role = next((role for role in (_REFERENCE, _RECOGNISED) if suffix.startswith(role)), "")
        stem = file.with_suffix("").with_suffix("") if role else file.with_suffix("")
        if not formats.is_media(file):
            roles.setdefault(stem, {}).setdefault(role, []).append(file)
    for stem, found in roles.items():
        if _REFERENCE not in found:
            continue
        if len(found.get("", ())) != 1:
            raise InputError(f"{found[_REFERENCE][0]} needs exactly one transcript called {stem.name}.*")
        paths = {kind: found[role][0] for kind, role in ((MANUAL, ""), (RECOGNISED, _RECOGNISED)) if role in found}
        transcripts = {kind: api.punctuate(path, language=language) for kind, path in paths.items()}
        yield _items(transcripts, [formats.load_text(path) for path in found[_REFERENCE]])


def _items(transcripts: dict[str, Transcript], references: Sequence[str]) -> dict[str, Item]:
    code = code_of(language_of(transcripts[MANUAL]))
    return {kind: Item(replace(transcript, language=code), references) for kind, transcript in transcripts.items()}
