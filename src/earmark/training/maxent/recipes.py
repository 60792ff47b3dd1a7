"""Recipes: TOML files that name the corpora and the settings of a maximum entropy model, as the shipped ones' do."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from earmark.errors import InputError
from earmark.languages import code_of
from earmark.languages.tokens import split_words
from earmark.progress import report
from earmark.punctuation.maxent.model import LEANINGS, MaxentModel
from earmark.punctuation.maxent.punctuator import shipped_model
from earmark.punctuation.maxent.shipped import shipped_folders
from earmark.punctuation.maxent.units import TEMPLATES
from earmark.training.corpora import read_speech, read_texts
from earmark.training.maxent.examples import Examples, examples_of, joined, spoken_examples
from earmark.training.maxent.trainer import Source, train_maxent

_KEYS = {"language": str, "borrow": bool, "corpora": list, "leanings": dict}
_CORPUS_KEYS = {"path": str, "words": str, "times": bool, "weight": int | float, "held_out": int}


def blank_model(code: str, borrow: bool = True) -> MaxentModel:
    """No tables yet. With `borrow` it has the English model's timing, prosody and mixed-case names."""
    model = MaxentModel(code, TEMPLATES, {})
    if not borrow:
        return model
    english = shipped_model("en")
    curves = {name: curves for name, curves in english.curves.items() if name != "marks.context"}
    return replace(model, curves=curves, spellings=english.spellings)


def starting_model(code: str, fresh: bool) -> MaxentModel:
    return shipped_model(code) if code in shipped_folders() and not fresh else blank_model(code)


def corpus_examples(path: Path, code: str, words: str | None = None) -> Examples:
    """From a corpus's text, or from the timed `words` of that name with their recordings."""
    if words:
        return joined(spoken_examples(transcript, code) for transcript in read_speech(path, words))
    return joined(examples_of(split_words(text), code) for text in read_texts(path))


def train_recipe(path: Path, data: Path) -> MaxentModel:
    recipe = _read(path)
    code, corpora = code_of(recipe["language"]), recipe["corpora"]
    for corpus in corpora:
        if not (data / corpus["path"]).exists():
            raise InputError(f"{data / corpus['path']}, which {path} names, does not exist: is --data right?")
    sources = []
    for done, corpus in enumerate(corpora):
        report("Reading corpora", done, len(corpora))
        examples = corpus_examples(data / corpus["path"], code, corpus.get("words"))
        if not examples.marks.any():
            raise InputError(f"{data / corpus['path']} holds no punctuated {corpus.get('words', 'text')}")
        settings = {key: corpus[key] for key in ("weight", "held_out") if key in corpus}
        timed = examples if corpus.get("times", True) else examples._replace(measured={})
        sources.append(Source(timed, "words" in corpus, **settings))
    report("Reading corpora", len(corpora), len(corpora))
    start = blank_model(code, recipe.get("borrow", True))
    return train_maxent(sources, replace(start, leanings=LEANINGS | recipe.get("leanings", {})))


def _read(path: Path) -> dict[str, Any]:
    try:
        recipe = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _check(recipe, _KEYS, "language", "corpora")
        _check(recipe.get("leanings", {}), dict.fromkeys(LEANINGS, int | float))
        for corpus in recipe["corpora"]:
            _check(corpus, _CORPUS_KEYS, "path")
            if not 0 < corpus.get("weight", 1) <= 100 or corpus.get("held_out", 0) < 0:
                raise ValueError("weight must be over 0 and at most 100, and held_out 0 or more")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path} is not a recipe for a maxent model: {error}") from error
    return recipe


def _check(table: object, kinds: Mapping[str, Any], *required: str) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{table!r} should be a table with {', '.join(kinds)}")
    for key, value in table.items():
        if key not in kinds:
            raise ValueError(f"it has {key!r}, where only {', '.join(kinds)} are known")
        if not isinstance(value, kinds[key]):
            raise ValueError(f"{key} cannot be {value!r}")
    if missing := [key for key in required if not table.get(key)]:
        raise ValueError(f"it lacks {missing[0]}")
