import pytest

from earmark.languages.tokens import split_words
from earmark.punctuation.questions import question_type

QUESTIONS = {
    ("en", "yes/no"): [
        "Did anyone call the plumber?",
        "You locked it?",
        "Do you know what time it is?",
        "When you left, was the gate open?",
        "Is that right?",
        "Will it take a week or so?",
        "Are there any questions or comments?",
        "Rain or shine, will they play?",
        "Really?",
    ],
    ("en", "wh"): [
        "Who called?",
        "Um, so what’s the plan?",
        "In which year did it open?",
        "Anna, how long will it take?",
        "When did you leave, Tom?",
        "You went where?",
        "Why?",
    ],
    ("en", "tag"): [
        "It's cold, isn't it?",
        "You didn't go, did you?",
        "We start at nine, right?",
        "It is late isn't it?",
    ],
    ("en", "alternative"): ["Do you want tea or coffee?", "Is it open, or not?", "Tea or coffee?"],
    ("pt", "yes/no"): [
        "Acha que vai chover?",
        "Sabe quem é que ligou?",
        "Vem amanhã, quem sabe, ao jantar?",
        "Quando saiu, a porta estava aberta?",
        "Leu o relatório, que saiu ontem?",
        "Ou seja, não vem?",
        "Não é?",
    ],
    ("pt", "wh"): [
        "Quem avisa a equipa?",
        "Senhor Ministro, o que vai fazer?",
        "Mas, general, por que não veio?",
        "Que horas são?",
        "O comboio parte quando?",
        "E porque é que não veio?",
    ],
    ("pt", "tag"): [
        "Vens amanhã, não é?",
        "Está frio, né?",
        "Não foi ele, pois não?",
        "Chegou, não é, senhor Deputado?",
    ],
    ("pt", "alternative"): ["Queres chá ou café?", "Vai cumprir ou não?"],
    ("zh", "yes/no"): [
        "你觉得够吗？",
        "你是不是學生？",
        "你知道他是谁吗？",
        "有沒有問題？",
        "你还是要去吗？",
        "他走了？",
    ],
    ("zh", "wh"): ["你叫什么名字？", "我們幾點開始？", "不管是不是真的，他为什么要走？", "那你呢？"],
    ("zh", "tag"): ["明天开会，对不对？", "你是老師，對吧？", "我们走吧，好吗？"],
    ("zh", "alternative"): ["你喝茶还是咖啡？", "是今天，還是明天？"],
}


@pytest.mark.parametrize(
    ("language", "wanted", "text"), [(*key, text) for key, texts in QUESTIONS.items() for text in texts]
)
def test_type(language, wanted, text):
    assert question_type(split_words(text), language) == wanted


def test_no_words_and_unknown_languages_count_as_yes_or_no():
    assert question_type([], "en") == question_type(split_words("Wer kommt?"), "de") == "yes/no"
