"""Words that the models may use, but that say nothing in a name. The lists are model-written."""

import re
from functools import cache

from babel import dates

_WIRES = """
    reuter reuters ap afp upi bloomberg cnn cnbc npr bbc getty xinhua kyodo yonhap pti prnewswire
    newswire photo photos image images caption video file copyright advertisement subscribe click
    ロイター 時事通信 共同通信 연합뉴스 뉴시스 뉴스1 기자 종합 속보 보 사진 그래픽
    新华社 中新网 中证网 证券网 网讯 记者 报道 编辑 责任编辑 来源 作者 组图 图文
"""
_UNITS = """
    mln bln billion billions million millions trillion thousand thousands hundred hundreds dozens
    pct percent cent cents cts dlr dlrs stg rs cr crore lakh tonne tonnes bpd
    dollars francs marks pounds euros rupees yuan
    one two three four five six seven eight nine ten first second third fourth half
    万元 亿元 万股 亿股 人民币 억원 만원 조원
"""
_TIMES = """
    today yesterday tomorrow tonight morning afternoon evening night day days week weeks weekend
    month months year years ago last next sept time times
    今年 去年 昨年 前年 今月 先月 前月 来月 今後 最近 現在 昨日 今日 近日 日前 目前 晚间 同期
    올해 작년 내년 지난해 오늘 내일 어제
"""
_SHORTHAND = """
    vs shr shrs rev revs qtr qtrs qtly qtrly mths avg oper div prior note
    inc corp co ltd plc ag sa nv llc
    amp nbsp rsquo lsquo ldquo rdquo quot lt gt edu writes wrote
"""
# The models keep these, because direction and negation are news.
_VAGUE = """
    not no nor never none up down out off over under above below against more most less least few
    like way thing things lot back well according without despite behind ahead near
    rose fell full includes including excludes company due outstanding payable 不超 超过 预计 实现
"""
_LISTED = frozenset(f"{_WIRES} {_UNITS} {_TIMES} {_SHORTHAND} {_VAGUE}".split())
# "sep7" and "10yr" are debris. "G7" and "5G" are short enough to be names.
_CODE = re.compile(r"(?=.*\d)[a-z\d_.,+-]{4,}|\d+(?:st|nd|rd|th)|.*_.*")


@cache
def _calendar(language: str) -> frozenset[str]:
    locales = {"en"} if language == "other" else {"en", language}
    return frozenset(
        name.lower().rstrip(".")
        for locale in locales
        for names in (dates.get_month_names, dates.get_day_names)
        for width in ("wide", "abbreviated")
        for name in names(width, locale=locale).values()
    )


def is_debris(word: str, language: str) -> bool:
    """Whether a word, in lower case, is a month, a unit, a wire's name or the like."""
    return word in _LISTED or word in _calendar(language) or bool(_CODE.fullmatch(word))
