"""The four types of question of Batista et al. (2010, section 5), told apart by their words."""

import re
from collections.abc import Callable, Sequence

from earmark.languages import language_for
from earmark.languages.tokens import word_key
from earmark.transcript import Word

YES_NO, WH, TAG, ALTERNATIVE = "yes/no", "wh", "tag", "alternative"

# The patterns read the sentence as keys with single spaces, and " , " for each mark inside it.
_EN_AUXILIARY = (
    "(?:(?:is|are|was|were|do|does|did|have|has|had|would|should|could|might|must)(?:n't)?"
    "|am|ain't|will|won't|shall|can|can't|may)"
)
_EN_SUBJECT = "(?:i|you|he|she|it|we|they|there)"
_EN_LEAD = "(?:(?:and|but|or|so|then|now|well|okay|ok|oh|yeah|like|just|also|exactly|i mean) )*"
_EN_WH = "(?:what|which|who|whom|whose|when|where|why|how)(?:'s|'re|'d|'ll|'ve)?"
_EN_PREPOSITION = "(?:(?:in|on|at|to|for|from|by|with|of|since|about|under|until) )?"
_EN_TAG = re.compile(
    rf"\w , (?:{_EN_AUXILIARY} {_EN_SUBJECT}(?: not)?|right|okay|ok|no|yes|yeah|correct|huh|eh|innit|see|you know"
    rf"|you see|all right|alright|is(?:n't)? that (?:right|so|correct|true)|don't you (?:think|agree))$"
    rf"|\w \w+ (?:\w+n't {_EN_SUBJECT})$"
)
_EN_OPENS_WH = re.compile(rf"{_EN_LEAD}{_EN_PREPOSITION}{_EN_WH}(?: |$)")
_EN_OPENS_YES_NO = re.compile(rf"{_EN_LEAD}{_EN_AUXILIARY} ")
_EN_SETS_SCENE = re.compile(rf"{_EN_LEAD}(?:when|where|which|who) (?!{_EN_AUXILIARY}\b)")
_EN_INVERTED_WH = re.compile(rf"\b{_EN_WH}(?: \w+)? {_EN_AUXILIARY} (?:{_EN_SUBJECT}|the|that|this|your)\b|\b{_EN_WH}$")
_EN_OPEN_END = re.compile(r"\bor (?:so|something|anything|whatever|two|more|less|other)\b|\bany\w*\b[^,]* or ")

_PT_LEAD = "(?:(?:e|mas|ou|então|agora|afinal|portanto|ora|aí|bom|bem|pois) )*"
_PT_PREPOSITION = "(?:(?:de|em|a|para|pra|por|com|desde|até|sobre|a partir de|há|do|no|ao) )?"
_PT_WH = (
    "(?:quem(?! sabe$)|qual|quais|quando|onde|aonde|donde|como|(?:o )?quant[oa]s?|porquê|quê|cadê|o qu[eê]|por que)"
)
_PT_TAG = re.compile(
    r"\w , (?:não|não (?:é|foi|era|são|está|estão|tem|acha|acham|achas|vai)(?: verdade| assim| mesmo| isso)?|né|certo"
    r"|correc?to|pois não|tá|está bem|está certo|tá bom|ok|sim|é isso|entende|entendeu|percebe|sabe|viu|hein|verdade)$"
    r"|\w \w+ (?:né|não é|não é verdade)$"
)
_PT_OPENS_WH = re.compile(rf"{_PT_LEAD}{_PT_PREPOSITION}{_PT_WH}(?: |$)")
_PT_OPENS_QUE = re.compile(rf"{_PT_LEAD}{_PT_PREPOSITION}(?:que|porque) ")
_PT_SETS_SCENE = re.compile(rf"{_PT_LEAD}(?:quando|como|quanto (?:a|à|ao|às|aos)) (?!é que|foi que)")
_PT_EMBEDS = re.compile(rf"\b(?:sabem?|saber|dizer|explicar)(?:-\w+)? {_PT_PREPOSITION}(?:{_PT_WH}|porque) ")
_PT_INNER_WH = re.compile(rf"\b(?:{_PT_WH}|porque) é que\b|\b{_PT_WH}$|\b(?:por que|quant[oa]s \w+|qual \w+)$")
_PT_VOCATIVE = re.compile(r"(?: , (?:senhor|senhora|senhores|sr|sra|srs|doutor|dr|dra|senador|ministro)\b[^,]*)+$")

_ZH_TAG = re.compile(
    r".{3},(?:对吧|是吧|好吧|对吗|是吗|好吗|行吗|可以吗|不是吗|ok)$|.{3}(?:对不对|是不是|好不好|对吧)$"
)
_ZH_A_NOT_A = re.compile(r"(.)[不没]\1|是否|能否|可否|会否|有无|吗")
_ZH_WH = re.compile(r"什么|甚么|谁|哪(?!怕)|怎|为何|如何|何时|何处|有何|何在|多少|多[久大长远高]|几(?!乎)|啥|干嘛")


def _english(text: str) -> str:
    if _EN_TAG.search(text):
        return TAG
    clauses = text.split(" , ")
    inverted = next((index for index, clause in enumerate(clauses) if _EN_OPENS_YES_NO.match(clause)), None)
    # "When you left, was it open?" asks nothing with its "when".
    leading = [clause for clause in clauses[:inverted] if len(clauses) == 1 or not _EN_SETS_SCENE.match(clause)]
    if any(map(_EN_OPENS_WH.match, leading)) or (inverted is None and _EN_INVERTED_WH.search(text)):
        return WH
    asked = " , ".join(clauses[-1 if inverted is None else inverted :])
    return ALTERNATIVE if re.search(r"(?:\w|,) or \w", asked) and not _EN_OPEN_END.search(asked) else YES_NO


def _portuguese(text: str) -> str:
    text = _PT_VOCATIVE.sub("", text)
    if _PT_TAG.search(text):
        return TAG
    clauses = text.split(" , ")
    for index, clause in enumerate(clauses):
        scene = index < len(clauses) - 1 and _PT_SETS_SCENE.match(clause)
        # After a comma, "que" and "porque" nearly always begin a relative or a causal clause.
        if (_PT_OPENS_WH.match(clause) and not scene) or (index == 0 and _PT_OPENS_QUE.match(clause)):
            return WH
    if _PT_INNER_WH.search(text) and not _PT_EMBEDS.search(text):
        return WH
    return ALTERNATIVE if re.search(r"(?:\w|,) ou (?!seja\b|menos\b)\w", text) else YES_NO


def _mandarin(text: str) -> str:
    from earmark.languages.zh import simplified

    text = simplified(text.replace(" ", ""))
    if _ZH_TAG.search(text):
        return TAG
    # Mandarin chains statements with commas, so the question is in the last clause that shows any sign of one.
    for clause in reversed(text.split(",")):
        if _ZH_A_NOT_A.search(clause) and not clause.startswith("还是"):
            return YES_NO
        if _ZH_WH.search(clause):
            return WH
        if re.search("(?<![我你他她它们但也])还是|抑或", clause):
            return ALTERNATIVE
    return WH if text.endswith("呢") else YES_NO


RULES: dict[str, Callable[[str], str]] = {"en": _english, "pt": _portuguese, "zh": _mandarin}
_LONGEST = 200  # words; a longer sentence is judged by its end


def question_type(words: Sequence[Word], language: str) -> str:
    """ "yes/no", "wh", "tag" or "alternative" for a question's words, with the commas between them."""
    spoken = language_for(language)
    if spoken.code not in RULES or not words:
        return YES_NO
    fillers = () if spoken.segmented else spoken.fillers  # a character that is a filler is also part of other words
    tokens = []
    for word in words[-_LONGEST:-1]:
        key = word_key(word.text)
        if key not in fillers:
            tokens += [key, ","] if word.kind else [key]
    tokens.append(word_key(words[-1].text))
    return RULES[spoken.code](" ".join(tokens))
