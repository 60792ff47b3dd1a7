import pytest
from factories import transcript_of

from earmark.wording import reword
from earmark.words.shown import as_shown


@pytest.fixture(scope="session")
def shown():
    """A text as the wording stage shows it."""

    def shown(text, language="en", **options):
        return as_shown(reword(transcript_of(text, language), **options)).text

    return shown
