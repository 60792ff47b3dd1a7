"""The languages that have word lists. No model's languages follow from this table: each model declares its own."""

from earmark.languages.de import GERMAN
from earmark.languages.en import ENGLISH
from earmark.languages.es import SPANISH
from earmark.languages.fr import FRENCH
from earmark.languages.it import ITALIAN
from earmark.languages.pt import PORTUGUESE
from earmark.languages.zh import MANDARIN

LANGUAGES = {language.code: language for language in (ENGLISH, PORTUGUESE, MANDARIN, SPANISH, FRENCH, GERMAN, ITALIAN)}
