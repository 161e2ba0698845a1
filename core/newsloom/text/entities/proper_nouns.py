"""Names in one Japanese, Korean or Chinese text: proper nouns, and names beside a stock's code."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from newsloom.text.entities.clues import DISTRICTS, MISTAKEN, SURNAMES, Clue, Mention
from newsloom.text.tokenize.analysers import WINDOW, mecab_morphemes, sudachi_dictionary
from newsloom.text.tokenize.languages import HAN, HANGUL, KANA

_ORDINARY_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 32, 0: 32}
UNSPACED = re.compile(f"[{HAN}{KANA}{HANGUL}]")
_LETTER = f"{HAN}ァ-ヺー{HANGUL}A-Za-z"
_CODE = r"[(<\[](?:行情)?(?P<code>\d{6}(?!\d)|\d{4}(?=>))"
# A company is known by its stock's code, or by announcing something at a sentence's start.
_LISTED = re.compile(rf"(?<![{_LETTER}])(?P<name>\*?[{_LETTER}]{{2,8}}) ?{_CODE}")
_NO_COMPANY = "[日月年午晚于至自据]|[报网]讯|公司|公告|记者|发布|标题|此前|存在|同时|季度"
_ANNOUNCING = re.compile(
    rf"(?:^|(?<=[\s)\],。]))(?P<name>(?:\*?ST)?(?!.{{0,3}}(?:{_NO_COMPANY}))"
    rf"[{HAN}]{{2,4}}[AB]?)(?=(?:\d+月)?\d+日.{{0,4}}?(?:公告|披露)|(?:[早午晚]间)?(?:发布)?公告|披露)"
)
_TRADES = (
    "股份|科技|集团|控股|电子|电气|电器|电力|药业|制药|医药|医疗|生物|环保|证券|银行|保险|地产|置业|传媒|文化"
    "|能源|化工|材料|新材|智能|信息|软件|网络|通信|通讯|光电|汽车|机械|重工|精工|实业|发展|国际|建设|食品|矿业"
)
_DEEDS = (  # what follows a company's name at the start of a headline
    r":|拟|遭|获|被|控股股东|大?股东|实控人|子公司|\d{4}年|半?年报"
    "|中标|终止|业绩|发布|澄清|[上下][修调]|[停复]牌"
)
_LEADING = re.compile(
    rf"(?:\[\w+\]|【)?(?P<name>\*?ST[{HAN}]{{2}}|[{HAN}]{{2}}(?:{_TRADES})"
    rf"|(?!.{{0,3}}(?:{_NO_COMPANY}|的|一大))[{HAN}]{{3,4}}?[AB]?(?={_DEEDS}))"
)
_HONORIFIC = re.compile(
    "氏|さん|社長|会長|首相|総理|総裁|大統領|知事|大臣|議長| ?(?:대통령|총리|장관|회장|대표|감독)"
)
_SHORTEST_COMPANY = 3  # characters; two are mostly a word such as 快讯, "news flash"
_LONGEST_HEADLINE = 100


class ProperNouns:
    """One instance serves one thread."""

    def __init__(self) -> None:
        self._loaded: dict[str, Callable[[str], Iterator[Mention]]] = {
            "ko": _korean,
            "zh": _chinese,
        }

    def mentions(self, text: str, language: str) -> list[Mention]:
        if language not in self._loaded:
            self._loaded[language] = _Japanese()
        text = text.translate(_ORDINARY_WIDTH)
        found = list(_companies(text, language))
        taken = {at for start, name, _ in found for at in range(start, start + len(name))}
        for window in WINDOW.finditer(text):
            for start, name, clue in self._loaded[language](window[0]):
                start += window.start()
                if len(name) > 1 and start not in taken and start + len(name) - 1 not in taken:
                    found.append(Mention(start, name, clue))
        headline = text[: _LONGEST_HEADLINE + 1].partition("\n")[0]
        if language == "zh" and len(headline) <= _LONGEST_HEADLINE:
            # jieba cuts most companies' names to pieces, so the headline is searched for them.
            found = [own for own in found if own.start >= len(headline) or own.start in taken]
            rest = "".join(" " if at in taken else own for at, own in enumerate(headline))
            found += [Mention(0, rest, Clue.HEADLINE)]
            found += [own for own in _chinese(rest) if len(own.spelling) > 1]
        return sorted(found)


def _companies(text: str, language: str) -> Iterator[Mention]:
    for found in _LISTED.finditer(text):
        if language != "zh" or len(found["name"].lstrip("*ST")) <= 4:
            yield Mention(found.start(), found["name"], Clue.COMPANY)
            yield Mention(found.start("code"), found["code"], Clue.TICKER)
    if language == "zh":
        for named in filter(None, [_LEADING.match(text), *_ANNOUNCING.finditer(text)]):
            if len(named["name"]) >= _SHORTEST_COMPANY:
                yield Mention(named.start("name"), named["name"], Clue.COMPANY)


class _Japanese:
    def __init__(self) -> None:
        self._sudachi = sudachi_dictionary().tokenizer("C", fields={"pos"})
        self._is_proper = sudachi_dictionary().pos_matcher([("名詞", "固有名詞")])

    def __call__(self, text: str) -> Iterator[Mention]:
        names: list[Mention] = []
        for found in filter(self._is_proper, self._sudachi.tokenize(text)):
            kind, part = found.part_of_speech()[2:4]
            start, name = found.begin(), found.surface()
            clue = Clue.PLACE if kind == "地名" else Clue.PROPER
            if part == "名" and names and names[-1].start + len(names[-1].spelling) == start:
                start, surname, _ = names.pop()
                name, clue = surname + name, Clue.PERSON
            elif kind == "人名" and _HONORIFIC.match(text, found.end()):
                clue = Clue.PERSON
            names.append(Mention(start, name, clue))
        return iter(names)


def _korean(text: str) -> Iterator[Mention]:
    for start, surface, features in mecab_morphemes(text):
        end = start + len(surface)
        tag, kind = features.split(",")[:2]
        if tag == "NNP" or (tag == "SL" and surface.isupper()):
            clue = Clue.PLACE if kind == "지명" else Clue.PROPER
            if kind == "인명" and (_is_full_name(surface) or _HONORIFIC.match(text, end)):
                clue = Clue.PERSON
            yield Mention(start, surface, clue)


# The rest of a site's or a paper's name: 中国证券网 and 上海证券报 are no places.
_PUBLISHER = re.compile(f"[{HAN}]{{0,2}}(?:(?<![联电])网(?![络上])|(?<=[券日晚商时])报)|讯")
_BYLINE = re.compile(r"(?:记者|作者|编辑)[ :]*$")
# The rest of a registered name, which starts with its place: 深圳市 + 青禾首饰有限公司.
_REGISTERED = re.compile(
    rf"(?:(?![的与及在于将拟对向为等是了、])[{HAN}()]){{0,18}}?"
    r"(?:有限(?:责任)?公司|\(有限合伙\)|银行|证监局|法院|交易所|政府|大学|研究院)"
)
# jieba's tags for nouns, adjectives, numerals, unknown words and pieces of words
_DESCRIBED = re.compile(r"[nabjmx].*|.?g")
_CHINESE_CLUES = {"nr": Clue.PERSON, "nrt": Clue.PROPER, "ns": Clue.PLACE, "nt": Clue.PROPER}


def _is_full_name(word: str) -> bool:
    """A surname and two characters. The analysers take many other words for people."""
    return len(word) == 3 and word[0] in SURNAMES and word[2] not in "拟称等的"


def _chinese(text: str) -> Iterator[Mention]:
    import rjieba

    end = taken = 0
    for (word, tag), following in pairwise([*rjieba.tag(text), ("", "")]):
        start, end, clue = end, end + len(word), _CHINESE_CLUES.get(tag)
        if clue is None or start < taken or _PUBLISHER.match(text, end):
            continue
        if clue is Clue.PLACE and word not in MISTAKEN:
            if rest := _REGISTERED.match(text, end):
                word, clue, taken = text[start : rest.end()], Clue.COMPANY, rest.end()
                if rest[0].startswith(")"):  # The name began earlier: 青禾(上海)有限公司.
                    continue
            elif _is_described(*following):
                continue
        if clue is not Clue.PERSON or (
            _is_full_name(word) and not _BYLINE.search(text, max(start - 5, 0), start)
        ):
            yield Mention(start, word, clue)


def _is_described(word: str, tag: str) -> bool:
    """Whether a place before this word only starts a name, or is an adjective as in 中国产品."""
    return bool(UNSPACED.match(word) and _DESCRIBED.fullmatch(tag)) and word not in DISTRICTS
