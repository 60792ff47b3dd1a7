"""The sentences of a summary that earmark wrote, without the headings, times and names that ROUGE must not count."""

import json
import re
from pathlib import Path

from earmark.errors import InputError

_LARGEST = 32 << 20  # bytes
_OPENING = re.compile(r'\s*\{\s*"earmark":\s*[\d.]+,\s*"method":')
_BULLET = re.compile(r"- (?:\[[\d:]+\] )?(?:\*\*.*?:\*\* )?(.*)")


def summary_text(path: Path) -> str | None:
    """None unless the file is a summary in JSON, or in Markdown with only headings and bullets."""
    if not path.is_file() or path.stat().st_size > _LARGEST:
        return None
    text = path.read_bytes().decode("utf-8-sig", "replace")
    if _OPENING.match(text):
        return _of_json(text, path)
    if not text.startswith("# "):
        return None
    bullets = [_BULLET.match(line) for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return " ".join(bullet[1] for bullet in bullets if bullet) if bullets and all(bullets) else None


def _of_json(text: str, path: Path) -> str:
    from earmark.summary.writers import FORMAT

    try:
        document = json.loads(text)
        if document["earmark"] <= FORMAT:
            return " ".join(sentence["text"] for sentence in document["sentences"])
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is a damaged summary: write it again with 'earmark summarize'") from error
    raise InputError(f"{path} is in format {document['earmark']}, and this earmark reads up to {FORMAT}; upgrade it")
