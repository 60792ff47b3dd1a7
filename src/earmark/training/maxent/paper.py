"""Models with just the features of Batista et al. (2010): one for each row of their Tables 2 and 3."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from earmark.errors import InputError
from earmark.punctuation.maxent.model import MaxentModel
from earmark.punctuation.maxent.units import PAPER_TEMPLATES, TEMPLATES
from earmark.punctuation.prosody import GROUPS, PROSODY_NAMES
from earmark.punctuation.timing import PAUSE_NAMES
from earmark.training.maxent.evidence import held_sentences, held_words, with_curves
from earmark.training.maxent.examples import spellings_of
from earmark.training.maxent.trainer import Source, learn_tables

WORDS, BASELINE = "WORDS", "BASELINE"
FEATURE_GROUPS = (WORDS, *GROUPS)
_BASELINE_TIMING = ("speaker_change", *PAUSE_NAMES)  # the paper's SpeakerChgs and TimeGap


class PaperModels:
    """The words are learnt once, and each group's timing and prosody are fitted on top of them."""

    def __init__(self, sources: Sequence[Source], code: str, *, capitals: bool = True) -> None:
        templates = (TEMPLATES if capitals else {}) | {"marks": PAPER_TEMPLATES}
        forms = sum((source.examples.forms for source in sources), Counter[str]())
        blank = MaxentModel(code, templates, {}, spellings=spellings_of(forms, {}))
        self._tables, unspoilt_tables = learn_tables(sources, blank)
        self._lexical = replace(blank, tables=unspoilt_tables)
        spoken = [source for source in sources if source.spoken]
        self._words = [held_words(self._lexical, source.examples, source.held) for source in spoken]
        self._sentences = [held_sentences(self._lexical, source.examples, source.held) for source in spoken]

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """Those that the sources have the times and recordings for."""
        if "marks.timing" not in self._timed.curves:
            return (WORDS,)
        recorded = any("prosody" in corpus.measured for corpus in self._words)
        return FEATURE_GROUPS if recorded else (WORDS, BASELINE)

    def model(self, group: str) -> MaxentModel:
        if group not in self.groups:
            needed = "word times" if self.groups == (WORDS,) else "recordings"
            raise InputError(f"--features {group} needs more transcripts with {needed} than the input has")
        model = self._lexical
        if group != WORDS:
            features = [PROSODY_NAMES[column] for column in GROUPS[group]]
            model = with_curves(self._timed, "marks.prosody", self._words, features)
            model = with_curves(model, "questions.prosody", self._sentences, features)
        return replace(model, tables=self._tables)

    @cached_property
    def _timed(self) -> MaxentModel:
        model = with_curves(self._lexical, "marks.timing", self._words, _BASELINE_TIMING)
        return with_curves(model, "questions.timing", self._sentences, _BASELINE_TIMING)
