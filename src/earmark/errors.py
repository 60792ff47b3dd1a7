"""The errors that earmark reports as one line. Each takes just its message, so it survives pickling."""


class EarmarkError(Exception):
    """Something that the user can put right; the message says what and how."""


class InputError(EarmarkError, ValueError):
    """An input is missing, unreadable, too large or ambiguous."""


class OptionError(EarmarkError, ValueError):
    """An option has a value that cannot be used."""


class ModelError(EarmarkError, RuntimeError):
    """A model or an index is missing, damaged or of a newer format."""


class OutputError(EarmarkError, OSError):
    """A result cannot be written."""


def one_line(error: BaseException) -> str:
    """Any error as a line for the user."""
    if isinstance(error, EarmarkError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, MemoryError):
        text = "out of memory"
    else:
        text = f"unexpected {type(error).__name__}: {error} (EARMARK_DEBUG=1 shows where)"
    return printable(text)


def counted(count: int, noun: str) -> str:
    """For a message: 1 cue, or 1,200 cues."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """With no control character to act on the user's terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
