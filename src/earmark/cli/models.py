"""`earmark models`."""

import re
from collections.abc import Sequence
from typing import Literal

from earmark._base import store
from earmark._base.files import cache_folder
from earmark._base.hub import in_words
from earmark.cli.terminal import say
from earmark.errors import ModelError, OptionError
from earmark.languages import code_of
from earmark.recognition.choice import needed_for
from earmark.recognition.registry import NAMES, fetch, source_of
from earmark.settings.recognition import AUTO


def models(action: Literal["list", "pull", "remove"] = "list", /, *names: str) -> None:
    """List the models on this machine, fetch them for working offline, or remove them.

    For example:
      earmark models
      earmark models pull en zh
      earmark models remove turbo

    Args:
        action: What to do.
        names: For pull, languages, which get all that they need, or models. For remove, models.
    """
    if action == "list":
        if names:
            raise OptionError("`earmark models list` takes no names")
        _list()
    elif not names or AUTO in names:  # which models `auto` means depends on the language
        wanted = "a language, such as en" if action == "pull" else "a model's name, as `earmark models` lists it"
        raise OptionError(f"`earmark models {action}` needs {wanted}")
    elif action == "pull":
        _pull(names)
    else:
        _remove(names)


def _list() -> None:
    short_names = {str(source): name for name, source in NAMES.items()}
    stored = store.stored_models(short_names)
    if not stored:
        say("no model is on this machine yet: each is fetched on first use, or by `earmark models pull LANGUAGE`")
        return
    rows = [("name", "downloaded", "converted")]
    for name, *sizes in stored:
        downloaded, converted = (in_words(size) if size else "-" for size in sizes)
        rows.append((short_names.get(name, name), downloaded, converted))
    width = max(len(name) for name, _, _ in rows)
    for name, downloaded, converted in rows:
        print(f"{name:<{width}}  {downloaded:>10}  {converted:>10}")
    total = sum(model.downloaded + model.converted for model in stored)
    say(f"{in_words(total)} in all; converted in {cache_folder()}")


def _pull(names: Sequence[str]) -> None:
    wanted = []
    for name in names:
        is_language = "/" not in name and name.lower() not in NAMES and re.fullmatch("[a-z]{2,3}", code_of(name))
        wanted += needed_for(name) if is_language else [name]
    sources = {source_of(name): name for name in wanted}  # a wrong name is refused before any download
    for source, name in sources.items():
        fetch(source)
        say(f"{name} is ready")


def _remove(names: Sequence[str]) -> None:
    listed = {model.name for model in store.stored_models(())}
    for name in names:
        freed = store.remove(name if name in listed else source_of(name))
        if not freed:
            raise ModelError(f"{name} is not on this machine: `earmark models` lists what is")
        say(f"removed {name}, which frees {in_words(freed)}")
