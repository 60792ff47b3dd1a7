"""Whisper's tokenizer, from whichever of its files a model has."""

import json
import re
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

_SPECIAL = re.compile(r"<\|.+\|>")


def read_tokenizer(folder: Path) -> Tokenizer:
    """Many fine-tuned models have no tokenizer.json, but list their tokens."""
    if (folder / "tokenizer.json").is_file():
        return Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
    ranks = _listed_tokens(folder)
    tokens = sorted(ranks, key=ranks.__getitem__)
    text_tokens = {token: rank for token, rank in ranks.items() if not _SPECIAL.fullmatch(token)}
    # A token's number is the rank of the merge that makes it.
    splits = ((token[:cut], token[cut:]) for token in tokens for cut in range(1, len(token)))
    merges = [(left, right) for left, right in splits if left in text_tokens and right in text_tokens]
    tokenizer = Tokenizer(models.BPE(ranks, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([token for token in tokens if token not in text_tokens])
    return tokenizer


def _listed_tokens(folder: Path) -> dict[str, int]:
    if (folder / "vocab.json").is_file():
        files = (folder / "vocab.json", folder / "added_tokens.json")
        return {token: rank for path in files for token, rank in json.loads(path.read_bytes()).items()}
    if (folder / "vocabulary.json").is_file():
        tokens = json.loads((folder / "vocabulary.json").read_bytes())
    else:
        tokens = (folder / "vocabulary.txt").read_text("utf-8").removesuffix("\n").split("\n")
    return {token: rank for rank, token in enumerate(tokens)}
