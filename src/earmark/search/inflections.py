"""What a word's forms have in common: its Snowball stem, after a table of those that no stemmer finds."""

import re
from functools import cache

from earmark.languages.stems import stemmer
from earmark.search.terms import folded

_IRREGULAR = {
    "en": """be am is are was were been, have has had, do does did done, go goes went gone, say said, make made,
        take took taken, come came, see saw seen, know knew known, get got gotten, give gave given, find found,
        think thought, tell told, become became, leave left, feel felt, bring brought, begin began begun, keep kept,
        hold held, write wrote written, stand stood, hear heard, mean meant, meet met, run ran, pay paid, sit sat,
        speak spoke spoken, lead led, grow grew grown, lose lost, fall fell fallen, send sent, build built,
        understand understood, draw drew drawn, break broke broken, spend spent, rise rose risen, drive drove driven,
        buy bought, wear wore worn, choose chose chosen, seek sought, throw threw thrown, catch caught, deal dealt,
        win won, forget forgot forgotten, sell sold, fight fought, teach taught, eat ate eaten, sing sang sung,
        strike struck, hang hung, shake shook shaken, ride rode ridden, feed fed, shoot shot, fly flew flown,
        sleep slept, hide hid hidden, steal stole stolen, drink drank drunk, blow blew blown, swear swore sworn,
        sink sank sunk, lend lent, flee fled, freeze froze frozen, forgive forgave forgiven, lay laid, show shown,
        withdraw withdrew withdrawn, wake woke woken, swim swam swum, dig dug, stick stuck, tear tore torn,
        shrink shrank shrunk, burn burnt, learn learnt, beat beaten, bite bitten, bleed bled, sweep swept,
        forbid forbade forbidden, overcome overcame, undertake undertook undertaken, uphold upheld, prove proven,
        child children, man men, woman women, person people, foot feet, tooth teeth, mouse mice, life lives,
        wife wives, knife knives, thief thieves, half halves, wolf wolves, shelf shelves, crisis crises,
        analysis analyses, criterion criteria, phenomenon phenomena, good better best, bad worse worst""",
    "pt": """ser é são sou somos era eram foi foram fui será seria seja sido, ir vai vão vou vamos ia iam foi foram,
        ter tem têm tenho temos tinha tinham teve tiveram tive terá teria tenha tido,
        fazer faz fazem faço fez fizeram fiz fizemos fará faria faça feito,
        dizer diz dizem digo disse disseram dissemos dirá diria diga dito, ver vê veem vejo viu viram vi visto,
        dar dá dão dou deu deram dei dado, vir vem vêm venho veio vieram vim vindo, pôr põe põem pôs puseram posto,
        saber sei soube souberam saiba, querer quer quis quiseram queira, poder posso pôde puderam possa,
        trazer traz trago trouxe trouxeram, pedir peço peça, ouvir ouço ouça, perder perco perca, haver há houve haja,
        estar está estão estou esteve estiveram esteja, ler lê leem leio leu leram lido, abrir aberto,
        escrever escrito, país países, mês meses, lei leis, rei reis""",
}
# Snowball's Portuguese leaves a plural in -ões, -ais or -ns apart from its singular.
_PLURALS = {"pt": (("[õã]es$", "ão"), ("(?<=..[aeou])is$", "l"), ("éis$", "el"), ("óis$", "ol"), ("ns$", "m"))}


def stem_of(spelling: str, code: str) -> str:
    word = _lemmas(code).get(spelling)
    if word is None:
        word = spelling
        for plural, singular in _PLURALS.get(code, ()):
            word = re.sub(plural, singular, word)
    return folded(stemmer(code)(word))


@cache
def _lemmas(code: str) -> dict[str, str]:
    groups = [group.split() for group in _IRREGULAR.get(code, "").split(",")]
    return {form: forms[0] for forms in reversed(groups) for form in forms}
