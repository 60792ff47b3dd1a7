"""`earmark train`."""

import os
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from earmark.cli.terminal import say
from earmark.errors import InputError, OptionError, OutputError

NEURAL_MINUTES = 30.0
Features = Literal["WORDS", "BASELINE", "W_P", "W_E", "W_PE", "SP_P", "SP_E", "SP_D", "SP_PED", "ALL"]


def train(
    *inputs: Annotated[Path, Parameter(allow_leading_hyphen=False)],
    output: Annotated[Path, Parameter(alias="-o")],
    language: Annotated[str | None, Parameter(alias="-l")] = None,
    kind: Literal["maxent", "neural"] = "maxent",
    audio: Path | None = None,
    reference: Path | None = None,
    fresh: bool = False,
    features: Features | None = None,
    recipe: Path | None = None,
    data: Path | None = None,
    minutes: Annotated[float | None, Parameter(validator=validators.Number(gt=0, lt=1e6))] = None,
) -> None:
    """Train a punctuator on your own texts or recordings, in any language. Use it with --punctuator FOLDER.

    For example:
      earmark train articles/ -o my-model
      earmark train call.ctm --reference call.txt --audio call.wav -o my-model
      earmark train --recipe recipes/maxent-en.toml --data corpora/ -o maxent-en

    Args:
        inputs: Punctuated texts, transcripts, JSON-lines corpora or folders of them. A recording in a folder goes
            with the transcript of the same name.
        output: The folder for the model.
        language: The text's language. Default: detected.
        kind: maxent trains in seconds; neural needs the train extra and much longer.
        audio: The recording that belongs to a single transcript.
        reference: The punctuated text of an input that is a recogniser's bare words, or a folder of such texts, named
            like their inputs.
        fresh: Learn the words from the inputs alone, instead of going on from the shipped model of their language.
        features: Learn from the inputs alone, with just the features of one row of the paper's Table 2.
        recipe: A TOML file that names the corpora and settings, in place of inputs.
        data: The folder that the recipe's paths start from. Default: the recipe's own.
        minutes: How long to train a neural model. Default: 30.
    """
    if bool(inputs) == bool(recipe):
        raise OptionError("name either the texts to learn from or a --recipe")
    unused: dict[str, object] = {"--data": data and not recipe, "--minutes": minutes and kind != "neural"}
    if recipe or kind == "neural":
        unused |= {"--audio": audio, "--reference": reference, "--fresh": fresh, "--features": features}
    if recipe:
        unused |= {"--language": language}
    if option := next((name for name, given in unused.items() if given), None):
        raise OptionError(f"{option} has no use with --kind {kind} and {'a' if recipe else 'no'} --recipe")
    for path in filter(None, (*inputs, audio, reference, recipe, data)):
        if not path.exists():
            raise InputError(f"{path} does not exist")
    _check_output(output, kind)
    if kind == "neural":
        from earmark.training.neural.trainer import train_neural

        train_neural(inputs, output, language=language, recipe=recipe, data=data, minutes=minutes or NEURAL_MINUTES)
    elif recipe:
        from earmark.training.maxent.recipes import train_recipe

        train_recipe(recipe, data or recipe.parent).save(output)
    else:
        from earmark.training.maxent.inputs import Inputs, train_own

        given = Inputs(inputs, audio, reference, ignored=output)
        train_own(given, language=language, fresh=fresh, features=features).save(output)
    say(f"the model is in {output}; use it with --punctuator {output.absolute()}")


def _check_output(folder: Path, kind: str) -> None:
    """Before the work, and so that nothing but an earlier model of the same kind is ever replaced."""
    from earmark.punctuation.registry import kind_of

    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise OutputError(f"cannot write the model to {folder}: {nearest} is not a folder that you can write to")
    if (folder / "model.json").exists():
        if (found := kind_of(str(folder.absolute()))) != kind:
            raise OutputError(f"{folder} holds a {found} model: choose another --output")
    elif kind == "maxent" and folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise OutputError(f"{folder} holds other files: choose a new folder for --output")
