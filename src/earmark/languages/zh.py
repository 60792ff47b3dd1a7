"""Mandarin, in either script."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

from earmark.languages.language import Language, words

MANDARIN = Language(
    "zh",
    "Mandarin",
    spaced=False,
    cased=False,
    segmented=True,
    two_scripts=True,
    characters_a_word=1.4,
    marks=("", "，", "。", "？"),
    list_comma="、",
    list_joiners=("、", "、"),
    read_a_minute=300,
    spoken_a_minute=240,
    summary_heading="摘要",
    opener="我觉得这个",
    determiners=words("一个 这个 那个 这些 那些 一些 每 各 这种 那种 一种"),
    prepositions=words("在 从 对 向 把 被 给 跟 为 于 以 比 由 往 对于 关于 为了 通过 根据 按照"),
    conjunctions=words("和 与 及 或 而 但 并 或者 还是 但是 可是 不过 而且 并且 以及 因为 所以 因此 如果 虽然 然后"),
    pronouns=words("我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们 自己 大家 这 那 这样 那样 这里 那里 这边"),
    auxiliaries=words("是 有 会 能 要 可以 可能 应该 不 没 没有 不是 就是"),
    question_words=words("什么 谁 哪 哪里 哪儿 哪个 哪些 怎么 怎样 怎么样 为什么 为何 如何 多少 多久 几 啥"),
    light_words=words(
        """的 地 得 了 着 过 吗 呢 吧 啊 呀 啦 嘛 哈 之 所 就 也 都 还 又 才 再 很 更 最 一 个 些 上 下 中 里 来 去
        到 说 好 等 那么 这么 其实 比较 非常 一下 的话 觉得 时候 东西 已经"""
    ),
    fillers=words("呃 嗯 额 唔 哦"),
)


@cache
def _converter(direction: str) -> Any:
    from opencc import OpenCC

    return OpenCC(direction)


def simplified(text: str) -> str:
    """In Simplified characters, one for one."""
    return str(_converter("t2s").convert(text))


def traditional(text: str) -> str:
    """In Traditional characters as Taiwan writes them, one for one."""
    return str(_converter("s2tw").convert(text))


def dictionary_words(keys: Sequence[str]) -> list[int]:
    """Group tokens into dictionary words: the index after each word's last token. The dictionary is Simplified."""
    import rjieba

    spelt = [f" {key} " if key.isascii() else key for key in keys]
    cuts = set(accumulate(map(len, rjieba.cut(simplified("".join(spelt))))))
    return [index for index, end in enumerate(accumulate(map(len, spelt)), 1) if end in cuts or index == len(spelt)]
