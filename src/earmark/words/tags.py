"""Sounds, music and turn markers: tokens that stand among the words, though nobody said them."""

import re
from collections.abc import Iterator, Sequence

from earmark.languages.tokens import split_signs
from earmark.transcript import Word, join_words

TURN = ">>"  # as captioners mark another speaker
_NOTES = "♪♫♬♩🎵🎶"
_OPENINGS = frozenset(_NOTES + "<>*")  # signs that open a tag and count as a word's text
_BRACKETS = {"[": "]", "【": "】", "(": ")", "（": "）", "{": "}", "<": ">", "*": "*"}
_LONGEST_TAG = 16  # words
_LONGEST_ASIDE = 5  # words, in brackets that prose uses too
_LONGEST_LYRIC = 60  # words between two notes
_MUSIC = re.compile(rf"\b(?:m[uú]si[ckq]|song|sing(?:s|ing)\b|jingle|canção|cantando)|音[乐樂楽]|歌|[{_NOTES}]", re.I)
_SOUND = re.compile(
    r"(?<![^\W_])(?:applau|aplaus|laugh|chuckl|giggl|cough|sigh(?:s|ing)?\b|gasp|groan|sob(?:s|bing)\b|sneez|sniff"
    r"|scream|cheer(?:s|ing)\b|clap(?:s|ping)\b|clears throat|breath(?:s|es|ing)?\b|noise|silence|inaudible|indistinct"
    r"|unintelligible|crosstalk|risos|risadas|palmas|tosse|suspir|ruído|silêncio|inaudível|risas|rires|beifall|lachen)"
    r"|掌[声聲]|鼓掌|笑|咳嗽|[叹嘆][气氣]|噪音|[听聽]不清",
    re.I,
)


def tag_words(words: list[Word]) -> list[Word]:
    """An utterance's words with `tag` set. Turn markers become `>>`, and whisper.cpp's sign of silence goes."""
    if not [word for word in words if word.lead or word.text[0] in _OPENINGS]:
        return words
    words = [part for word in words for part in _markers(word)]
    for first, stop, tag in (*_lyrics(words), *_bracketed(words)):
        words[first:stop] = [word if word.tag else word._replace(tag=tag) for word in words[first:stop]]
    return words


def _markers(word: Word) -> Iterator[Word]:
    """The word, parted from a turn marker that touches it."""
    if word.text in ("BLANK_AUDIO", "SPEAKER_TURN") and word.lead == "[":
        if word.text == "SPEAKER_TURN":
            yield word._replace(text=TURN, lead="", mark="", tag="turn")
        return
    rest = word.text.lstrip(">")
    if word.lead or not word.text.startswith(TURN):
        yield word
    elif not rest:
        yield word._replace(tag="turn")
    else:
        lead, text, _ = split_signs(rest)
        yield word._replace(text=word.text.removesuffix(rest), mark="", tag="turn")
        yield word._replace(lead=lead, text=rest.removeprefix(lead) if text else rest)


def _bracketed(words: Sequence[Word]) -> Iterator[tuple[int, int, str]]:
    for first, word in enumerate(words):
        opener = word.lead[-1:] if word.lead[-1:] in _BRACKETS else word.text[0]
        if opener not in _BRACKETS:
            continue
        stop = _closed_at(words, first, _BRACKETS[opener])
        text = join_words(words[first:stop])
        if not any(map(str.isalpha, text)):
            continue
        is_music = bool(_MUSIC.search(text))
        names_a_sound = stop - first <= _LONGEST_ASIDE and (is_music or _SOUND.search(text))
        stands_alone = opener in "(（【" and stop - first == len(words) and not words[-1].ends_sentence
        if opener == "[" or names_a_sound or stands_alone:  # square brackets are kept for what was not said
            yield first, stop, "music" if is_music else "sound"


def _closed_at(words: Sequence[Word], first: int, closer: str) -> int:
    """The index after the word that closes a bracket, or `first` if none does."""
    for i in range(first, min(first + _LONGEST_TAG, len(words))):
        if closer in words[i].mark or words[i].text.endswith(closer):
            return i + 1
    return first


def _lyrics(words: Sequence[Word]) -> Iterator[tuple[int, int, str]]:
    """Notes, and the words between two. A line that is sung on in the next cue has a note at one end only."""
    opened = None  # the note that waits for its pair
    for i, word in enumerate(words):
        text = word.text
        if text[0] not in _NOTES and text[-1] not in _NOTES:
            continue
        yield i, i + 1, "music"
        if opened is not None and i - opened <= _LONGEST_LYRIC:
            yield opened, i, "music"
            opened = None
        else:
            closes_itself = len(text) > 1 and text[0] in _NOTES and text[-1] in _NOTES  # "♪♪" is music without words
            opened = None if closes_itself else i
    is_one_line = len(words) <= _LONGEST_TAG and not any(word.ends_sentence for word in words[:-1])
    if opened in (0, len(words) - 1) and is_one_line:
        yield 0, len(words), "music"
