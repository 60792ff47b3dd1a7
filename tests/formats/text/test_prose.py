"""Prose stays prose, and what earmark wrote reads back as it was."""

from random import Random

import pytest
from factories import timed, transcript_of
from formats.reading_aids import read, times, turns_of

from earmark.formats import render_transcript

PROSE = [
    "so I said 2.5 3 million dollars is too much for that house",
    "plan A costs 2.5 3.5 million dollars",
    "in the year 2019 2020 we grew\nin the year 2020 2021 we shrank\nin the year 2021 2022 we grew again",
    "the price went 2.5 3.5 up\nthe price went 3.5 4.5 up\nthe price went 4.5 5.5 down again",
    "We talked about many things.\n9:00 -> 17:00 is the day shift\nand the night is later",
    "We beat Rovers 2:1\nIt was close.\nWe beat United 3:10\nIt was not.",
    "John 3:16\nIt is read often.\nLuke 4:10\nIt is not.",
    "9:00\nWelcome\n10:30\nCoffee",
    "(3:16) is the verse",
    "他说：我们走吧。\n她说：好的。",
    "他说：走吧。\n她说：好的。\n他说：现在。\n她说：等等。",
    "高考：明天开始。\n方向：不变。",
    "注意：门没锁。\n原因：不清楚。",
    "He said: Go.\nShe said: No.\nHe said: Now.\nShe said: Never.",
    "Warning: The floor is wet.\nNote: It dries by noon.",
    "Note: One.\nNote: Two.\nNote: Three.",
    "Step 1: Open it.\nStep 2: Shut it.",
    "2019: We grew.\n2020: We shrank.",
    "1: Open it.\n2: Look.\n3: Shut it.",
    "Apples: they keep well.\nPears: they do not.",
    "Atenção: O chão está molhado.\nEle disse: Cuidado.",
    "Senhoras e Senhores Deputados: Boa tarde.\nCaros Colegas: Obrigado.",
    "Congratulations: You have won.",
    "time, content\nand money are short",
    "Start, end, text",
    "**Note:** this is bold",
    "Chernobyl: The Report",
    "Chernobyl: What went wrong?",
    "Palavra do Karl Marx: Uni-vos.",
    "John Wick: Chapter 4",
    "Lisbon Budget: The council votes today.",
    "李白：唐代诗人",
    "Paris: It fell.\nLondon: It stood.",
    "Lisboa: A ponte fecha em março.\nPorto: O metro abre hoje.\nFaro: Chove.",
    "Apples: They keep well.\nPears: They do not.",
    "Paris: The bridge is shut.",
    "Confession: I ate it.",
    "Chernobyl: Our Story",
    "Chernobyl: The Report\nFukushima: The Sequel",
    "Chernobyl: The Report\nIt began at night.\nKyiv: The city slept.\nIt woke late.",
]
PIECES = {
    "en": "the we I A said in year Rovers Note Remember: so he said: it's start end text, word. ok? to from 2019",
    "pt": "o a ele disse: não é Nota: ação, em início fim texto. de 3,5 2.ª já? Lisboa",
    "zh": "他说： 我们 走吧。 注意： 好的， 开始 结束 文本 二〇一九 年 3.5",
}
FIGURES = "1 2 3 2.5 3.10 2020 9:00 17:30 2:1 -> - 50% $4 (a) 1,250".split()


@pytest.mark.parametrize("text", PROSE)
def test_prose_that_looks_like_a_format(text):
    transcript = read(text)
    assert "".join(transcript.text.split()) == "".join(text.split())
    assert (transcript.speakers, transcript.timed) == ([], False)


@pytest.mark.parametrize("language", PIECES)
def test_any_prose_comes_back_with_all_its_words(language):
    chance, words = Random(0), PIECES[language].split()
    for _ in range(400):
        lines = [
            " ".join([chance.choice(words), *chance.choices(words + FIGURES, k=chance.randrange(1, 9))])
            for _ in range(chance.randrange(1, 6))
        ]
        text = "\n".join(lines)
        transcript = read(text)
        assert ("".join(transcript.text.split()), transcript.timed) == ("".join(text.split()), False), text


def test_a_title_in_bold_keeps_its_words():
    assert turns_of(read("**Chernobyl:** The Report")) == [(None, "Chernobyl: The Report")]


@pytest.mark.parametrize(
    "lines",
    [
        ["Remember: lock the gate.", "Question: who has the key?", "I do."],
        ["Paris: A City at War", "London: The Blitz", "It was 1940."],
    ],
)
def test_lead_ins_and_titles_in_cues_are_words(lines):
    cues = "".join(f"{i}\n00:00:0{i},000 --> 00:00:0{i},900\n{line}\n\n" for i, line in enumerate(lines, 1))
    assert turns_of(read(cues)) == [(None, line) for line in lines]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Ana: Hello.\nRui: Hi.", ["Ana", "Rui"]),
        ("Ana Sa\u0301: Hello.\nRui: Hi.", ["Ana Sa\u0301", "Rui"]),
        ("Okafor: Hello.\nSilva: Hi.", ["Okafor", "Silva"]),
        ("Okafor: Hello.", ["Okafor"]),
        ("Ngozi Okafor: The bridge is shut, I’m afraid.", ["Ngozi Okafor"]),
        ("Okafor: Is it shut?\nSilva: It is.", ["Okafor", "Silva"]),
        ("Doctor: Where does it hurt\nPatient: In my knee.", ["Doctor", "Patient"]),
        ("Paris: It fell.\nJuliet: It stood.\nParis: It did not.", ["Paris", "Juliet"]),
        ("**Okafor:** The bridge is shut.", ["Okafor"]),
        ("Okafor: hello\nSilva: hi", ["Okafor", "Silva"]),
        ("Okafor: Hello\nagain\nSilva: Hi\nOkafor: Well", ["Okafor", "Silva"]),
        ("**Okafor:** Hello.", ["Okafor"]),
        ("Q: why?\nA: because.", ["Q", "A"]),
        ("Question: Why?\nAnswer: So.\nQuestion: How?\nAnswer: Thus.", ["Question", "Answer"]),
        ("主持人：你好。\n王明：你好。", ["主持人", "王明"]),
        ("ana's phone: hi\nrui: yo\nana's phone: so\nrui: no", ["ana's phone", "rui"]),
        ("Unknown Speaker  0:00\nA single turn.", ["Unknown Speaker"]),
    ],
)
def test_speakers_are_still_found(text, speakers):
    assert read(text).speakers == speakers


@pytest.mark.parametrize("format", ["txt", "md", "csv"])
@pytest.mark.parametrize("speaker", ["Ana", "Ana Lima", "A", "0", "SPEAKER_00", "张三", None])
@pytest.mark.parametrize("step", [None, 1])
def test_a_single_speaker_reads_back(format, speaker, step):
    transcript = transcript_of("It costs $5 *now* [sic], #1.", step=step, speaker=speaker)
    again = read(render_transcript(transcript, format))
    assert (again.text, again.speakers) == (transcript.text, transcript.speakers)


def test_markdown_reads_back_with_its_times():
    transcript = timed([("1.", 0, 1, "a_b"), ("<b>", 65, 66, "Rui"), ("Note:", 3700, 3701, "Rui")]).with_sentences()
    again = read(render_transcript(transcript, "md"))
    assert [(word.speaker, word.written) for word in again.words] == [("a_b", "1."), ("Rui", "<b>"), ("Rui", "Note:")]
    assert again.words[1].start == 65


@pytest.mark.parametrize("format", ["ctm", "textgrid"])
def test_words_that_aligners_use_for_silence_read_back(format):
    transcript = transcript_of("write @ sil sp # now", step=1)
    assert times(read(render_transcript(transcript, format))) == times(transcript)
