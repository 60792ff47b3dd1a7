"""Hesitations, and the commas that set them off."""

import re
from functools import partial

from earmark.languages import Language
from earmark.wording.clean.gaps import COMMAS, without
from earmark.wording.clean.habits import HABITS, Habits, binding_words, habits_of
from earmark.wording.draft import Token, Tokens, follows, key_at, key_before, opens_sentence
from earmark.wording.figures import is_numeral

_DRAWN_OUT = re.compile(r"([hm])\1+$")  # "ummm", "uhh"; "err" is a word
_OPENING_QUOTES = tuple("\"'“‘«「『(（")
_HAN_NEVER_IN_WORDS = re.compile("呃(?!逆)|嗯(?![哼嗯呢哪])")  # the others are: 金额, 唔该, 好哦


def without_fillers(tokens: list[Token], language: Language, asked: bool) -> list[Token]:
    habits = habits_of(language)
    fillers = language.fillers - habits.answers
    keys = {token.key for token in tokens}
    sounds = {key for key in keys if key in fillers or (key[-1] in "hm" and _DRAWN_OUT.sub(r"\1", key) in fillers)}
    places = [at for at, token in enumerate(tokens) if token.key in sounds]
    hidden = {at for at in places if not _says_something(tokens, at, habits, asked) and _is_sound(tokens, at, language)}
    return without(tokens, hidden, partial(_keeps_comma, tokens, language))


def _says_something(tokens: Tokens, at: int, habits: Habits, asked: bool) -> bool:
    token = tokens[at]
    if token.lead.endswith(_OPENING_QUOTES) and token.mark not in ("", *COMMAS):
        return True  # she said "um"
    if token.key == "eh" and "?" in token.mark:
        return True  # "good, eh?"
    if not opens_sentence(tokens, at):
        return _is_half_an_answer(tokens, at, habits)
    if token.mark.endswith(("?", "？")) or (token.key in habits.exclamations and bool(token.mark)):
        return True
    if token.key in habits.murmurs:
        after_question = tokens[at - 1].mark.endswith(("?", "？")) if at else asked
        if after_question or token.ends_sentence:
            return True
    return _is_half_an_answer(tokens, at, habits)


def _is_half_an_answer(tokens: Tokens, at: int, habits: Habits) -> bool:
    """As in "uh huh" and "mm hmm". "Uh uh" means no only where it is all that is said."""
    for second in (at, at + 1):
        if follows(tokens, second) and f"{tokens[second - 1].key}-{tokens[second].key}" in habits.answers:
            doubled = tokens[second - 1].key == tokens[second].key
            return not doubled or (opens_sentence(tokens, second - 1) and tokens[second].ends_sentence)
    return False


def _is_sound(tokens: Tokens, at: int, language: Language) -> bool:
    """Not a part of a word, nor a name: "the ER", "5 mm", "Mr. Um"."""
    token = tokens[at]
    before, following = key_before(tokens, at), key_at(tokens, at + 1)
    if language.segmented:
        set_off = not before and not following
        return set_off or (bool(_HAN_NEVER_IN_WORDS.match(token.key + following)) and before != "嗯")
    if token.text.isupper() and not all(each.text.isupper() for each in tokens[max(at - 1, 0) : at + 2]):
        return False
    if token.key == "mm":
        return not before or before in language.function_words
    return not (before and token.text[0].isupper() and _is_in_name(tokens, at, language))


def _is_in_name(tokens: Tokens, at: int, language: Language) -> bool:
    """For a word with a capital inside a sentence: "Mr. Um", "we met Er Wang", "and Kim Um"."""
    beside = [] if opens_sentence(tokens, at - 1) else [tokens[at - 1]]
    beside += [tokens[at + 1]] if follows(tokens, at + 1) else []
    names = [token for token in beside if token.text.istitle() and token.key not in language.function_words]
    return tokens[at - 1].text.endswith(".") or bool(names)


def _keeps_comma(tokens: Tokens, language: Language, last: Token, before: int, after: int) -> bool:
    """Whether a comma would stand between two words had there been no filler."""
    habits, following = habits_of(language), tokens[after].key
    if language.segmented:
        ending = key_before(tokens, before) + last.key
        leads_on = binding_words(language) | language.pronouns
        return bool(last.mark) and ending not in leads_on and last.key not in language.pronouns | {"的", "是", "在"}
    if last.key in habits.openers and not follows(tokens, before):
        return True
    # "Twenty, uh, twenty five" is no year, and "two hundred, uh, three hundred" is a correction.
    if is_numeral(last.key, language.code) and is_numeral(following, language.code):
        return last.key not in habits.unfinished or key_at(tokens, after + 1) == last.key
    if last.key in binding_words(language) or (last.key in habits.subjects and following not in habits.subjects):
        return False
    if following in habits.subjects or following in language.conjunctions or following in language.question_words:
        return True
    if language.code not in HABITS:
        return bool(last.mark) and not follows(tokens, before)
    if following in language.prepositions or following in language.auxiliaries:
        return False
    return _are_apart(tokens, before, after, language)


def _are_apart(tokens: Tokens, before: int, after: int, language: Language) -> bool:
    """By their parts of speech: "apples, uh, pears" are, and "strong, uh, coffee" are not."""
    from earmark.linear.tagger import tag

    left = [token.key for token in tokens[max(before - 2, 0) : before + 1]]
    right = [token.key for token in tokens[after : after + 3]]
    last, following = tag(left + right, language.code)[len(left) - 1 : len(left) + 1]
    if last == following:
        return last != "VERB"
    return last in ("NOUN", "PROPN", "NUM") and following not in ("VERB", "PART")
