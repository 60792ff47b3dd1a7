"""The pairs of words that the style guides keep together, whatever captioners do."""

from earmark.languages.language import Language, words
from earmark.languages.tokens import is_abbreviation
from earmark.subtitles.breaks.features import NAME, NUMBER, PLAIN, Tokens

NEVER = 8.0  # only where no other break fits
AVOID = 2.0

_LEANING = {"determiners", "prepositions", "conjunctions"}
_MEASURES = words("% ‰ km m cm mm kg g mg l ml ha °c °f ºc h min s € mph gb mb percent million billion mil milhões")
_CHINESE_CLITICS = words("的 地 得 了 着 过 吗 呢 吧 啊 呀 啦 嘛 们 等 之 上 下 中 里 内 后 前 时 者 性 化")
_CHINESE_PREFIXES = words("不 没 很 最 更 太 第 所 之 这 那 哪 该 此 其")
# "A>B" binds a unit to the next. Each side is a part of speech, a word, or * for any.
_BOUND = {
    "en": words(
        """ADJ>NOUN NUM>NOUN DET>NOUN DET>ADJ PRON>VERB PRON>AUX AUX>VERB AUX>AUX AUX>PART AUX>ADV PART>VERB ADP>DET
        SCONJ>* i>* he>* she>* we>* they>* how>* which>* whose>* very>* VERB>up VERB>out VERB>off VERB>down
        VERB>it VERB>them VERB>him VERB>us VERB>me"""
    ),
    "pt": words(
        """ADJ>NOUN NOUN>ADJ NUM>NOUN DET>NOUN DET>ADJ PRON>VERB PRON>AUX AUX>VERB AUX>AUX ADP>* SCONJ>*
        eu>* tu>* me>* te>* lhe>* lhes>* não>* tão>* mais>ADJ muito>ADJ"""
    ),
    "zh": words(
        """ADJ>NOUN ADV>* NUM>NOUN NOUN>NOUN PROPN>NOUN PROPN>PROPN ADP>* 的>* 地>* 得>* 不会>* 不能>* 不要>*"""
    ),
}


def binding(tokens: Tokens, language: Language) -> list[float]:
    """What a break after each unit costs for parting it from the next. A negative cost raises the odds of a break."""
    bound = {tuple(pair.split(">")) for pair in _BOUND.get(language.code, ())}
    keys, tags, costs = tokens.keys, tokens.tags, [0.0] * len(tokens.keys)
    for at, word in enumerate(tokens.last[:-1]):
        if word.mark:
            continue
        key, tag, next_key, next_tag = keys[at], tags[at], keys[at + 1], tags[at + 1]
        pairs = (tag, next_tag), (tag, "*"), (tag, next_key), (key, "*"), (key, next_tag)
        if word.text.endswith(".") and is_abbreviation(word.text[:-1]):
            costs[at] = 2 * NEVER  # a viewer would take its dot for the sentence's end
        elif _leans(tokens, at, language):
            costs[at] = NEVER
        elif not bound.isdisjoint(pairs) or _in_phrase(tokens, at, language):
            costs[at] = AVOID
        elif language.segmented and _opens_predicate(tokens, at + 1):
            costs[at] = -AVOID / 2
    return costs


def _leans(tokens: Tokens, at: int, language: Language) -> bool:
    """Whether one of the two cannot be read without the other."""
    key, next_key = tokens.keys[at], tokens.keys[at + 1]
    number = tokens.shapes[at] == NUMBER
    if tokens.classes[at] in _LEANING or (number and next_key in _MEASURES):
        return True
    if not language.segmented:
        return False
    numbered = key.isascii() and tokens.shapes[at + 1] == NUMBER  # iPhone 15
    return number or numbered or next_key in _CHINESE_CLITICS or key in _CHINESE_PREFIXES


def _opens_predicate(tokens: Tokens, at: int) -> bool:
    """Chinese puts adverbs and auxiliaries before its verbs and aspect after them, which English cannot teach."""
    aspect = tokens.tags[at] == "VERB" and tokens.keys[at + 1 : at + 2] in (["了"], ["着"], ["过"])
    return aspect or tokens.tags[at] == "ADV" or tokens.classes[at] == "auxiliaries"


def _in_phrase(tokens: Tokens, at: int, language: Language) -> bool:
    key = tokens.keys[at]
    if language.segmented:
        return tokens.classes[at] == "auxiliaries" or (key.isascii() and tokens.keys[at + 1].isascii())
    if tokens.shapes[at] == NAME and tokens.shapes[at + 1] != PLAIN:  # Ada Lovelace, Windows 11
        return True
    if tokens.classes[at] == "pronouns":
        return "'" in key  # it holds its auxiliary
    # Where adjectives come first, the tagger often takes a word between an article and a noun for a verb.
    before_noun = tokens.tags[at + 1] in ("NOUN", "PROPN")
    return not language.noun_first and before_noun and tokens.classes[at - 1] == "determiners"
