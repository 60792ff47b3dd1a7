import pytest
from factories import timed

from earmark.wording import reword
from earmark.words.shown import as_shown


@pytest.mark.parametrize(
    ("language", "said", "clean"),
    [
        ("en", "Um, so we, uh, went home.", "So we went home."),
        ("en", "Well, um, I think so, um.", "Well, I think so."),
        ("en", "We did. Uh. Ummm, iPhones sold.", "We did. iPhones sold."),
        ("en", "We bought apples, uh, pears and a strong, uh, coffee.", "We bought apples, pears and a strong coffee."),
        ("en", 'She said, "Um, go home, uh."', 'She said, "Go home."'),
        ("en", "It is in the U.S., um.", "It is in the U.S."),
        ("en", "There are too many b buttons, may h maybe.", "There are too many buttons, maybe."),
        ("en", "Th- the wa- train is l-l-late, I-I know.", "The train is late, I know."),
        ("en", "I, I, I think we we're in the, in the red.", "I think we're in the red."),
        ("en", "I don't, I don't know if it it works.", "I don't know if it works."),
        ("en", "The, uh, the remainder remainder was paid.", "The remainder was paid."),
        ("pt", "Eh, eu, eu acho que que o, ah, governo caiu.", "Eu acho que o governo caiu."),
        ("zh", "嗯，我们，呃，一起走。", "我们一起走。"),
        ("zh", "我我我觉得這個這個很好，呃。", "我觉得這個很好。"),
        ("de", "Ähm, er kommt um drei, äh, Uhr.", "Er kommt um drei Uhr."),
        ("it", "Ehm, non lo so.", "Non lo so."),
    ],
)
def test_stumbles_go_with_their_commas(shown, language, said, clean):
    assert shown(said, language) == clean


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "She had had enough of that that day."),
        ("en", "It is very, very good, a big big deal, so, so good."),
        ("en", "Uh-huh. Mm hmm. Uh uh. Hmm? Good, eh?"),
        ("en", "Did you go? Mm."),
        ("en", "No, no, it is not not true. Never never say so."),
        ("en", "If you drop it, it breaks. Thank you, you were kind."),
        ("en", "What it is is fine. The question is, is it? We do do that."),
        ("en", "The reason for that is that it failed."),
        ("en", "Log in in the morning, to look for, for example, mail."),
        ("en", "Thank you, thank you all. It went on and on and on again."),
        ("en", "Those who know, know it. With one like this, this could fail."),
        ("pt", "A casa não nos pertence, pertence a ele. Para todos nós, nós vamos."),
        ("en", "If we can, we can go."),
        ("en", 'She said "um" at the ER, to Mr. Um, who may err.'),
        ("en", "We met Er Wang and Kim Um."),
        ("en", "Both pre- and post-war, a so-so t-test to re-read in Bora Bora."),
        ("en", "Take plan b because the x axis is non- well, flat."),
        ("pt", "Um homem viu um a um. Não, não sei. Ah, desculpe. Tenho, tenho sim. Uhum."),
        ("zh", "金额很大，我们研究研究，看看，告诉他他可以。你去吗？嗯。哦，好哦。"),
        ("de", "Er kommt um die Ecke."),
    ],
)
def test_what_is_meant_stays(shown, language, text):
    assert shown(text, language) == text


def test_overlapping_repeats_lose_only_one_copy(shown):
    assert shown("It is a, it is a, it is a plan.") == "It is a plan."


def test_nothing_reaches_across_speakers():
    transcript = timed([("I", 0, 1, "A"), ("I", 1, 2, "B"), ("said twenty", 2, 3, "B"), ("five.", 3, 4, "A")])
    assert as_shown(reword(transcript)).text == "I I said 20 five."


def test_a_murmur_that_answers_another_speaker_stays():
    transcript = timed([("Ready?", 0, 1, "A"), ("Mm, yes.", 1, 2, "B"), ("Mm, good.", 2, 3, "A")])
    assert as_shown(reword(transcript)).text == "Ready? Mm, yes. Good."


@pytest.mark.parametrize(
    ("language", "said", "printed"),
    [
        ("es", "Eh, cómo estás? Bueno, de dónde eres?", "¿Cómo estás? Bueno, ¿de dónde eres?"),
        ("es", "Es tarde, verdad? Qué bien! ¿Vienes?", "Es tarde, ¿verdad? ¡Qué bien! ¿Vienes?"),
        ("fr", "Euh, ça va? Oui: «très bien»! Et toi ?", "Ça va ? Oui : « très bien » ! Et toi ?"),
    ],
)
def test_a_language_gets_its_own_signs(shown, language, said, printed):
    assert shown(said, language) == printed


@pytest.mark.parametrize("text", ["Come on in in the morning.", "It's about data, data protection."])
def test_a_word_that_ends_one_phrase_and_opens_the_next_stays(shown, text):
    assert shown(text) == text
