"""Scoring files, folders of them, or transcripts in memory."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from earmark import formats
from earmark.errors import InputError, OptionError
from earmark.languages import language_of
from earmark.languages.tokens import split_words
from earmark.scoring.comparison import Comparison, compare
from earmark.scoring.rouge import Score, mean_scores, score_rouge
from earmark.scoring.summaries import summary_text
from earmark.transcript import Transcript

Source = Transcript | str | PathLike[str]
_SUMMARY = ".summary"
_UNRELATED = 0.8  # a word error rate

log = logging.getLogger(__name__)


def score(
    reference: Source, hypothesis: Source, *, language: str | None = None, keep_fillers: bool = False
) -> Comparison:
    """Compare two transcripts, or add up the comparisons of the files that have the same stem in two folders."""
    total = Comparison()
    for one, other in _pairs(reference, hypothesis):
        truth = _transcript(one)
        total += compare(truth, _transcript(other), language or language_of(truth), keep_fillers=keep_fillers)
    if not total.words.reference:
        log.warning("the reference has no words, so no rate can be worked out")
    elif total.words.wer > _UNRELATED:
        log.warning("most words differ: are both of the same recording? A summary is scored with --summary")
    return total


def score_summary(references: Sequence[Source], summary: Source, *, language: str | None = None) -> dict[str, Score]:
    """ROUGE of a summary, as the mean over the references. Each is a text, or a summary that earmark wrote.

    Given folders, it is the mean over the references' documents, whose files are paired by stem.
    """
    if isinstance(references, Transcript | str | PathLike):
        raise OptionError("references takes a list")
    if _are_folders([*references, summary]):
        documents = _summary_sets([Path(str(folder)) for folder in references], Path(str(summary)))
        return mean_scores([score_summary(theirs, ours, language=language) for theirs, ours in documents])
    theirs, ours = [_summary(reference) for reference in references], _summary(summary)
    return score_rouge(ours.text, [one.text for one in theirs], language or language_of([*theirs, ours][0]))


def _transcript(source: Source) -> Transcript:
    if isinstance(source, Transcript):
        return source
    if formats.is_media(source):
        raise InputError(f"{source} is a recording: score what 'earmark transcribe' makes of it")
    return formats.load_transcript(source)


def _summary(source: Source) -> Transcript:
    if not isinstance(source, Transcript) and (text := summary_text(Path(source))) is not None:
        return Transcript(tuple(split_words(text)))
    return _transcript(source)


def _are_folders(sources: Sequence[Source]) -> bool:
    folders = [source for source in sources if not isinstance(source, Transcript) and Path(source).is_dir()]
    if 0 < len(folders) < len(sources):
        raise InputError(f"{folders[0]} is a folder: give two folders or more, or only files")
    return bool(folders)


def _summary_sets(references: Sequence[Path], folder: Path) -> list[tuple[list[Path], Path]]:
    """Each document's references and its summary. talk.txt, talk.ana.txt and talk.summary.md are all of `talk`."""
    ours: dict[str, list[Path]] = {}
    for stem, paths in _by_stem(folder).items():
        if stem.endswith(_SUMMARY) or stem not in ours:  # what `run` writes beside a summary is none
            ours[stem.removesuffix(_SUMMARY)] = paths
    theirs: dict[str, list[Path]] = {}
    for reference in references:
        for stem, paths in _by_stem(reference).items():
            document = stem if stem in ours else Path(stem).stem
            if document not in ours:
                raise InputError(f"{folder} has no summary for {paths[0]}")
            theirs.setdefault(document, []).append(_only(paths))
    if not theirs:
        raise InputError(f"{references[0]} holds no summaries")
    return [(paths, _only(ours[document])) for document, paths in theirs.items()]


def _pairs(reference: Source, hypothesis: Source) -> list[tuple[Source, Source]]:
    if not _are_folders([reference, hypothesis]):
        return [(reference, hypothesis)]
    folders = [Path(str(reference)), Path(str(hypothesis))]
    truths, guesses = map(_by_stem, folders)
    if not truths:
        raise InputError(f"{folders[0]} holds no transcripts")
    if missing := truths.keys() - guesses.keys():
        raise InputError(f"{folders[1]} has no transcript for {truths[min(missing)][0]}")
    return [(_only(paths), _only(guesses[stem])) for stem, paths in truths.items()]


def _by_stem(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith(".") and not formats.is_media(path):
            found.setdefault(path.stem, []).append(path)
    return found


def _only(paths: Sequence[Path]) -> Path:
    """Of the several files that `earmark run` writes, the JSON holds the most."""
    chosen = [path for path in paths if path.suffix == ".json"] or paths
    if len(chosen) > 1:
        raise InputError(f"both {chosen[0]} and {chosen[1]} could be meant: keep one of them in the folder")
    return chosen[0]
