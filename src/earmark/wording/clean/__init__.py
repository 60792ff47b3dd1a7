"""The clean read: fillers, cut-off words and stutters go, with their commas, and capitals follow.

A repeat loses its earlier copies, so whatever was said is still said once. When in doubt, a word stays.
"""

from earmark.languages import Language
from earmark.wording.clean.fillers import without_fillers
from earmark.wording.clean.fragments import without_fragments
from earmark.wording.clean.habits import HABITS
from earmark.wording.clean.stutters import without_han_stutters, without_stutters
from earmark.wording.draft import Token


def clean_read(tokens: list[Token], language: Language, *, asked: bool = False) -> list[Token]:
    """`asked`: the words before these were a question, so a murmur may be its answer."""
    tokens = without_fillers(tokens, language, asked)
    if language.segmented:
        return without_han_stutters(tokens)
    if language.code in HABITS:
        return without_stutters(without_fragments(tokens, language), language)
    return tokens
