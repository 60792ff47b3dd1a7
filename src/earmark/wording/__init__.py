"""How the spoken words are shown: without stumbles, with figures, and in the house's spellings."""

from earmark.wording.glossary import Glossary
from earmark.wording.stage import apply_wording, is_unedited, reword
from earmark.wording.stream import WordingStream

__all__ = ["Glossary", "WordingStream", "apply_wording", "is_unedited", "reword"]
