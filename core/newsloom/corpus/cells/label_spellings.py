"""The ways in which people write positive, negative and neutral."""

import re
import unicodedata

_WORDS = {
    "positive": """positive pos bullish bull good favourable favorable positiv positif positivo +1
        ポジティブ ポジ 肯定 肯定的 好材料 強気 긍정 긍정적 호재
        正面 积极 積極 正向 利好 利多 看涨""",
    "negative": """negative neg bearish bear bad unfavourable unfavorable negativ négatif negativo
        -1 ネガティブ ネガ 否定 否定的 悪材料 弱気 부정 부정적 악재
        负面 負面 消极 消極 负向 負向 利空 看跌""",
    "neutral": "neutral neu neut neutre neutro ニュートラル 中立 中立的 중립 중립적 中性",
}
_POLARITY = {word: polarity for polarity, words in _WORDS.items() for word in words.split()}
_DEGREE = re.compile(
    r"^(?:(?:very|strong(?:ly)?|extremely|highly|somewhat|slightly|weak(?:ly)?|mildly|moderately)"
    r"[ _-]?|非常に?|とても|やや|매우 ?|약간 ?)"
)


def label_key(label: str) -> str:
    """A label without the differences of case, width and number format that mean nothing."""
    key = unicodedata.normalize("NFKC", label).replace("−", "-").strip().casefold()
    key = key.rstrip(".。") or key
    return re.sub(r"^([+-]?\d+)[.,]0{1,2}$", r"\1", key)


def to_polarity(label: str) -> str | None:
    """The polarity that one label spells, or None. A bare 0 or 1 depends on its neighbours."""
    return _POLARITY.get(_DEGREE.sub("", label_key(label)))


def is_graded(label: str) -> bool:
    """Whether a label is a degree of a polarity, such as "very positive"."""
    return to_polarity(label) is not None and label_key(label) not in _POLARITY
