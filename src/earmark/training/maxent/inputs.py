"""Training a maximum entropy model on a user's own texts, transcripts and recordings."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from earmark._base.files import files_in
from earmark.api import load
from earmark.errors import InputError, OptionError
from earmark.formats import is_media, load_transcript
from earmark.languages import code_of, language_of
from earmark.languages.tokens import split_words
from earmark.progress import report
from earmark.punctuation.maxent.model import MaxentModel
from earmark.scoring.alignment import align_words, carry_marks, split_units
from earmark.training.corpora import corpus_texts, is_corpus, read_rows, speech_of
from earmark.training.maxent.examples import Examples, joined, spoken_examples
from earmark.training.maxent.paper import PaperModels
from earmark.training.maxent.recipes import starting_model
from earmark.training.maxent.trainer import Source, train_maxent
from earmark.transcript import Mark, Transcript

log = logging.getLogger(__name__)

FEWEST_SENTENCES = 20
_LONGEST_SENTENCES = 200  # words on average; a text with longer ones has lost its marks
_LEAST_AGREEMENT = 0.3  # of a reference's words with the recogniser's
_TELLS_LANGUAGE = 200  # words
_MOST_HELD_OUT = 200_000


@dataclass(frozen=True)
class Inputs:
    """What a user gives to learn from."""

    paths: Sequence[Path]
    audio: Path | None = None  # of a single transcript
    reference: Path | None = None  # the punctuated text, or a folder of them, for a recogniser's bare words
    words: str = "words"  # the key of the timed words in a corpus's rows
    ignored: Path | None = None  # nothing under it is read


def train_own(
    inputs: Inputs, *, language: str | None = None, fresh: bool = False, features: str | None = None
) -> MaxentModel:
    """Goes on from the shipped model of the language, unless `fresh` or one of the paper's `features` is asked for."""
    code, documents = read_examples(inputs, language)
    sources = sources_of(documents)
    log.info("learning from %s sentences in %s", f"{_sentence_count(documents):,}", code)
    if features:
        return PaperModels(sources, code).model(features)
    return train_maxent(sources, starting_model(code, fresh))


def read_examples(inputs: Inputs, language: str | None) -> tuple[str, list[Examples]]:
    """The language's code, and each punctuated document's examples."""
    transcripts = _punctuated(_transcripts(inputs, language))
    first = next(transcripts, None)
    if first is None:
        named = ", ".join(map(str, inputs.paths))
        raise InputError(f"found no punctuated text in {named}; for a recogniser's bare words, give --reference")
    code = code_of(language or language_of(first[1]))
    documents = []
    for path, transcript in chain([first], transcripts):
        is_telling = not language and len(transcript.words) > _TELLS_LANGUAGE
        if is_telling and (other := code_of(language_of(transcript))) != code:
            raise InputError(f"{first[0]} seems to be in {code} and {path} in {other}: name one with --language")
        documents.append(spoken_examples(transcript, code))
    return code, documents


def sources_of(documents: Sequence[Examples]) -> list[Source]:
    """The written documents as one source, and the timed ones as another."""
    if (sentences := _sentence_count(documents)) < FEWEST_SENTENCES:
        raise InputError(f"training needs at least {FEWEST_SENTENCES} sentences, and the input has {sentences}")
    parts: dict[bool, list[Examples]] = {False: [], True: []}
    for document in documents:
        timing = document.measured.get("timing")
        parts[bool(timing and timing.known.any())].append(document)
    return [_source(joined(found), spoken) for spoken, found in parts.items() if found]


def _sentence_count(documents: Sequence[Examples]) -> int:
    return sum(int((document.marks >= Mark.STOP).sum()) for document in documents)


def _source(examples: Examples, spoken: bool) -> Source:
    return Source(examples, spoken, held_out=min(_MOST_HELD_OUT, len(examples.marks) // (3 if spoken else 10)))


def _punctuated(transcripts: Iterator[tuple[Path, Transcript]]) -> Iterator[tuple[Path, Transcript]]:
    """Bare words would teach the model to write no marks."""
    told = set()
    for path, transcript in transcripts:
        sentences = sum(word.kind >= Mark.STOP for word in transcript.words if word.mark)
        if sentences > len(transcript.words) / _LONGEST_SENTENCES:
            yield path, transcript
        elif path not in told:
            told.add(path)
            log.warning("%s: left out text that has no sentence marks", path)


def _transcripts(inputs: Inputs, language: str | None) -> Iterator[tuple[Path, Transcript]]:
    audio, reference = inputs.audio, inputs.reference
    files = [file for path in inputs.paths for file in files_in(path) if not _is_under(file, inputs.ignored)]
    recordings = {file.with_suffix(""): file for file in files if not is_corpus(file) and is_media(file)}
    references = [] if reference is None else files_in(reference)
    files = [file for file in files if recordings.get(file.with_suffix("")) != file and file not in references]
    if audio and (len(files) != 1 or is_corpus(files[0])):
        raise OptionError("--audio goes with a single transcript; in a folder, name each recording like its transcript")
    for stem in recordings.keys() - {file.with_suffix("") for file in files}:
        log.warning("%s: left out, as no transcript has the same name", recordings[stem])
    for done, file in enumerate(files):
        report("Reading", done, len(files))
        if is_corpus(file) and reference is None:
            yield from ((file, transcript) for transcript in _corpus(file, inputs.words))
            continue
        transcript = load(file, audio=audio or recordings.get(file.with_suffix("")), language=language)
        if reference is not None:
            single = len(files) == 1 and not reference.is_dir()
            transcript = _with_reference(transcript, file, reference if single else _namesake(file, references))
        yield file, transcript
    report("Reading", len(files), len(files))


def _is_under(file: Path, folder: Path | None) -> bool:
    return folder is not None and file.resolve().is_relative_to(folder.resolve())


def _corpus(path: Path, key: str) -> Iterator[Transcript]:
    untimed = []
    for row in read_rows(path):
        if row.get(key):
            yield speech_of(row, key, path)
        elif key == "words":
            untimed.append(row)
    for text in corpus_texts(untimed, path):
        yield Transcript(tuple(split_words(text)), language=untimed[0].get("lang"))


def _namesake(file: Path, references: Sequence[Path]) -> Path:
    found = [path for path in references if path.stem == file.stem and not is_media(path)]
    if len(found) != 1:
        raise InputError(f"{file} needs one reference called {file.stem}.*, and --reference has {len(found)}")
    return found[0]


def _with_reference(transcript: Transcript, file: Path, reference: Path) -> Transcript:
    truth = load_transcript(reference).words
    words = carry_marks(truth, transcript.words)
    if align_words(split_units(truth)[0], split_units(words)[0]).equal.sum() < _LEAST_AGREEMENT * len(truth):
        raise InputError(f"{reference} and {file} share few words: are they of the same recording?")
    return transcript.with_words(words)
