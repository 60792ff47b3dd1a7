"""Each word's timing and prosodic features, as a table for a statistics package."""

import numpy as np

from earmark.audio.decoding import recording_of
from earmark.audio.pitch import recording_contours
from earmark.errors import InputError
from earmark.formats.text.spreadsheet import csv_text
from earmark.languages import code_of, language_of
from earmark.punctuation.prosody import PROSODY_NAMES, prosodic_features
from earmark.punctuation.timing import TIMING_NAMES, timing_features
from earmark.transcript import Transcript

_DECIMALS = 4


def feature_table(transcript: Transcript) -> str:
    """CSV with a row for each spoken word. The prosodic columns are there if the transcript has its recording."""
    words = [word for word in transcript.words if word.tag is None]
    if not words or not transcript.timed:
        raise InputError("the features need words with times: name the recording with --audio, which aligns them")
    names, features = [*TIMING_NAMES], timing_features(words)
    if transcript.audio:
        contours = recording_contours(recording_of(transcript))
        names += PROSODY_NAMES
        features = np.hstack([features, prosodic_features(words, code_of(language_of(transcript)), contours)])
    rows = [
        [word.text, word.kind.name.lower(), word.start, word.end, word.speaker or "", *values]
        for word, values in zip(words, features.astype(float).round(_DECIMALS).tolist(), strict=True)
    ]
    return csv_text([["word", "mark", "start", "end", "speaker", *names], *rows])
