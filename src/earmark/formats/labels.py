"""Speakers' names before their words, as in `Ana: good morning`, told from colons that are part of the text.

A name leaves the text, so in doubt a label is taken for words.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from earmark.languages.tokens import is_unspaced, word_key

_PREFIX = re.compile(
    r"(?:>> ?)?(?:\[(?P<set_off>[^\[\]]{1,60})\]:|(?P<bare>[^\s:：\[][^:：]{0,59}?) ?(?::(?!\S)|：|:(?=[^\W\d_])))\s*"
)
_NUMBERED = re.compile(r"(?i:speaker|spk|spkr|orador|falante|channel|说话人|說話人|发言人)[ _-]?(?:\d+|[A-Z])|S\d+")
_BRACKETED = re.compile(rf"[\[(](?P<set_off>{_NUMBERED.pattern})[\])]:?\s*")
_WESTERN_NAME = re.compile(r"[^\W\d_][\w.'’-]*(?:,? [\w.'’(/)-]+){0,4}")
_PARTICLES = frozenset("da das de del der di do dos e van von".split())
_SURNAMES = (
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許邓鄧冯馮韩韓曹曾彭肖"
    "萧蕭蔡潘田董袁于余叶葉蒋蔣杜苏蘇魏程吕呂丁沈任姚卢盧傅钟鍾姜崔谭譚廖范汪陆陸金石戴贾賈韦夏邱方侯邹"
    "熊孟秦白江薛尹段雷黎史龙陶贺顾毛郝钱洪赖賴"
)
_CHINESE_NAME = re.compile(rf"[{_SURNAMES}小老阿]\w{{1,3}}")
_CHINESE_ROLE = re.compile(
    r"\w{0,2}(?:主持人|主播|[记記]者|嘉[宾賓]|[医醫]生|患者|老[师師]|[学學]生|客服|客[户戶]|先生|女士|旁白)"
    r"|[甲乙丙丁男女问問答]"
)
_CHINESE_CLAUSE = re.compile(
    r"^[我你您他她它这這那]|(?:.[说說问問答讲講喊]|[说說问問答写寫]道|表示|指出|[认認][为為]|如下|是)$"
)
# Words that lead into a sentence or head a list, and that make a label a clause wherever they stand in it.
_LEAD_INS = frozenset(
    """note notes nb ps remember reminder warning caution danger attention notice tip hint example update edit
    correction breaking news important urgent listen look imagine consider again also however instead finally first
    second third next last now then today tomorrow yesterday tonight here one two three okay ok yes no well so but and
    problem solution result results reason fact goal aim idea rule step part chapter section item point option plan
    lesson summary conclusion background context source subject topic title date time place location address agenda
    action status score total price pros cons quote translation definition method re from to cc figure table
    report question answer monday tuesday wednesday thursday friday saturday sunday said says
    asked asks replied wrote told added is was are were this that it he she they we i you
    nota aviso atenção cuidado lembre-se lembrete dica exemplo atualização importante urgente olha olhe veja ouça
    primeiro segundo terceiro depois agora hoje amanhã ontem sim não mas problema solução resultado motivo objetivo
    ideia regra passo parte capítulo artigo ponto opção resumo conclusão fonte assunto tema título data hora local
    relatório pergunta resposta disse diz perguntou respondeu escreveu é ele ela eu nós isto isso
    注意 注 提示 提醒 警告 例如 比如 问题 問題 答案 结论 結論 总结 總結 第一 第二 第三 首先 其次 最后 最後
    原因 结果 結果 时间 時間 地点 地點 主题 主題 来源 來源 记住 記住""".split()
)
_ADDRESSED = frozenset("ladies gentlemen dear friends colleagues senhoras senhores caros caras colegas".split())
_ASKING = frozenset("question answer pergunta resposta".split())  # these take turns in an interview
_GIVEN_NAMES = frozenset(
    """alex alice amy andrew ann anna anne ben bob chris daniel david elizabeth emily emma eva george hannah jack james
    jane jennifer jessica joe john julia kate laura linda lisa mary matthew michael mike paul peter rachel richard
    robert sam sarah steve susan thomas tom william
    ana andré antónio antônio beatriz bruno carla carlos catarina eduardo fernanda fernando francisco gabriel helena
    inês isabel joana joão jorge josé juliana lucas luís luiz manuel marcos maria mariana marta miguel nuno paula paulo
    pedro rafael ricardo rita rui sara sofia teresa tiago
    dr. dra. mr. mrs. ms. sr. sra. host interviewer narrator entrevistador entrevistadora narrador""".split()
)
# People who talk greet each other, and speak of themselves and their listener. A news brief does not.
_TALK = frozenset(
    """i i'm i've i'll i'd me my we we're we've we'll our let's you you're you've your hello hi hey thanks thank welcome
    goodbye bye yes yeah okay sorry please morning evening
    eu meu minha nós nosso nossa vamos estou acho você vocês olá oi obrigado obrigada sim bom boa
    yo hola gracias je j'ai nous vous bonjour merci oui ich wir hallo danke ja io ciao grazie buongiorno""".split()
)
_TALK_WORD = re.compile(r"[\w']+")
_LISTED_LANGUAGES = ("en", "pt")  # whose ordinary words are known
_SENTENCE_ENDS = tuple(".?!…。？！")


class Label(NamedTuple):
    name: str
    rest: str  # of its line
    is_set_off: bool = False  # in brackets


def split_labels(lines: Sequence[str], *, sparse: bool = False) -> list[tuple[str | None, str]]:
    """Each line's speaker, if it names one, and its text.

    Names count when most lines have one. With `sparse`, as in a script whose turns run over several lines, it is
    enough that names take turns, or that a person's name opens the only line.
    """
    found = [_label(line) for line in lines]
    labels = [label for label in found if label]
    if not labels:
        return [(None, line) for line in lines]
    speakers = _speakers(labels, sum(map(bool, lines)), sparse=sparse, opens=found[0] is not None)
    speakers |= {label.name for label in labels if _is_marked(label, sparse)}
    return [
        (label.name, label.rest) if label and label.name in speakers else (None, line)
        for line, label in zip(lines, found, strict=True)
    ]


def _label(line: str) -> Label | None:
    found = _BRACKETED.match(line) or (_PREFIX.match(line) if ":" in line or "：" in line else None)
    name = " ".join(found[found.lastgroup or 0].split()) if found else ""
    return Label(name, line[found.end() :], found.lastgroup == "set_off") if found and name else None


def _speakers(labels: Sequence[Label], line_count: int, *, sparse: bool, opens: bool) -> set[str]:
    """The names that the labels together show to be speakers'. `opens` tells whether the first line has a label."""
    counts = Counter(label.name for label in labels)
    asking = {name for name in counts if name.lower() in _ASKING and counts[name] > 1}
    possible = {name for name in counts if not is_clause(name)} | asking
    labelled = sum(counts[name] for name in possible)
    if labelled >= 0.8 * line_count and labelled >= len(possible) + 2:
        return possible  # meeting programs write whatever people call themselves

    if len(counts) > 2 and counts.total() == len(counts) and all(map(str.isdigit, counts)):  # a numbered list
        return set()
    mid_sentence = {label.name for label in labels if _goes_on(label) and counts[label.name] == 1}
    likely = set(filter(is_name, possible - mid_sentence)) | asking
    named = [label for label in labels if label.name in likely]
    if not named or may_be_titles(named, line_count) or _are_datelines(named):
        return set()
    if len(named) == 1:
        return likely if sparse and line_count == 1 and _is_monologue(named[0]) else set()
    take_turns = len(likely) > 1 and (len(named) > len(likely) or (opens and labels[0].name in likely))
    return likely if len(named) > line_count / 2 or (sparse and take_turns) else set()


def may_be_titles(labels: Sequence[Label], line_count: int) -> bool:
    """Whether labels could be halves of titles, as in "Chernobyl: The Report", and no one's names."""
    return _are_unknown(labels) and (len(labels) < line_count or all(map(_is_headline, labels)))


def _are_datelines(labels: Sequence[Label]) -> bool:
    """Whether the lines could be a list of news briefs or entries, as in "Paris: It fell.", and no one's talk."""
    is_answered = any(label.rest.endswith("?") for label in labels[:-1])
    return _are_unknown(labels) and not is_answered and all(_is_report(label.rest) for label in labels)


def _are_unknown(labels: Sequence[Label]) -> bool:
    """Whether nothing in the names shows them to be people's: none comes again, and none is a given name or a role."""
    names = {label.name for label in labels}
    return len(names) == len(labels) and not any(map(_is_person, names))


def _is_report(text: str) -> bool:
    words = _TALK_WORD.findall(normalize("NFC", text).lower().replace("’", "'"))
    return text[:1].isupper() and _TALK.isdisjoint(words)


def _is_headline(label: Label) -> bool:
    return label.rest[:1].isupper() and not label.rest.endswith(_SENTENCE_ENDS)


def _is_monologue(label: Label) -> bool:
    """For the label of a text's only line. A title may hold a person's name too, but is no sentence."""
    if _is_role(label.name):
        return True
    return label.rest.endswith(_SENTENCE_ENDS) and (_is_person(label.name) or _is_proper_name(label.name))


def _is_proper_name(name: str) -> bool:
    """Whether it holds no ordinary word, as "Confession" and "Lisbon Budget" do."""
    from earmark.languages.ordinary import is_ordinary

    return not any(is_ordinary(word_key(part), code) for part in name.split() for code in _LISTED_LANGUAGES)


def _is_person(name: str) -> bool:
    first, *others = normalize("NFC", name).lower().split()
    return _is_role(name) or is_unspaced(name[0]) or (first in _GIVEN_NAMES and len(others) <= 2)


def _is_role(name: str) -> bool:
    return len(name) == 1 or bool(_NUMBERED.fullmatch(name) or _CHINESE_ROLE.fullmatch(name))


def _is_marked(label: Label, sparse: bool) -> bool:
    """Whether one label is proof enough: `SPEAKER_00:`, or `[Ana]:` in a script."""
    return bool(_NUMBERED.fullmatch(label.name)) or (sparse and label.is_set_off and is_name(label.name))


def _goes_on(label: Label) -> bool:
    """Whether the colon stands within a sentence: that has its closing mark, and no capital after the colon."""
    return label.rest[:1].islower() and label.rest.endswith(_SENTENCE_ENDS) and len(label.name) > 1


def is_clause(label: str) -> bool:
    """Whether the label is part of a sentence or a heading, however often it comes: "he said", "Note", "他说"."""
    if _CHINESE_CLAUSE.search(label):
        return True
    words = normalize("NFC", label).lower().split()
    if len(label) < 2 or not words:
        return False
    if len(words) > 6 or not _ADDRESSED.isdisjoint(words):
        return True
    return words[0] in _LEAD_INS or (words[-1] in _LEAD_INS and not label.istitle())


def is_name(text: str) -> bool:
    if _NUMBERED.fullmatch(text) or re.fullmatch(r"\d\d?(?:\.\d)?", text):
        return True
    if is_clause(text):
        return False
    if is_unspaced(text[:1]):
        return bool(_CHINESE_ROLE.fullmatch(text) or (_CHINESE_NAME.fullmatch(text) and not _is_chinese_word(text)))
    capitalised = all(not part[0].islower() or part in _PARTICLES for part in text.split())
    return bool(_WESTERN_NAME.fullmatch(normalize("NFC", text))) and capitalised and not text[0].islower()


def _is_chinese_word(text: str) -> bool:
    """Many ordinary words start with a character that is also a surname: 高考, 方向."""
    import rjieba

    (_, part_of_speech), *others = rjieba.tag(text)
    return not others and not part_of_speech.startswith(("nr", "x"))
