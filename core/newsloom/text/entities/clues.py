"""What the place of a name says about it, and the English words that give a name away.

The lists are model-written.
"""

from enum import IntEnum
from typing import NamedTuple


class Clue(IntEnum):
    """These numbers are stored."""

    INSIDE = 0  # It has capitals in the middle of a sentence.
    OPENING = 1  # It opens a sentence, so its first capital means nothing.
    FIRST = 2  # It opens the headline.
    HEADLINE = 3  # A stretch whose capitals mean nothing. Names known from elsewhere may be in it.
    PERSON = 4
    COMPANY = 5
    TICKER = 6
    PLACE = 7
    PROPER = 8  # An analyser calls it a proper noun, and no more.


NUMBERED = list(Clue)


class Mention(NamedTuple):
    start: int
    spelling: str
    clue: Clue


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# A full stop after one of these ends no sentence.
ABBREVIATIONS = "Mr Mrs Ms Dr Prof Sen Sens Rep Reps Gov Gen Lt Col Sgt Capt Adm Rev St Ft Mt"
TITLES = _words("""
    mr mrs ms dr prof sen sens rep reps gov gen lt col sgt capt adm rev sir lord dame sheikh
    president senator senators representative congressman congresswoman governor mayor minister
    premier chancellor secretary secretary-general undersecretary chairman chairwoman chair speaker
    leader whip judge justice ambassador commissioner director spokesman spokeswoman spokesperson
    counsel adviser advisor attorney prosecutor sheriff officer chief executive ceo cfo coo md cmd
    pope ayatollah professor administrator president-elect analyst economist pm fm
""")
# Words that stand before a title, and are no name there.
RANKS = _words("""
    vice deputy prime former acting assistant associate senior special majority minority foreign
    finance managing press supreme national security general district financial operating lady
    trade defense defence interior energy oil economics agriculture commerce treasury state
    intelligence homeland
""")
LEGAL_FORMS = _words("""
    inc incorporated corp corporation co cos company ltd limited plc llc lp llp ag sa nv bv spa ab
    gmbh pty bhd kk asa oyj pvt
""")
# The last word of an organisation's name, or the one before its "of".
ORGANISATIONS = _words("""
    administration agency air airlines airways alliance army association authority bancorp bank
    board bureau capital center centers centre church
    club coalition college commission committee
    communications community conference congress council court department electric energy
    enterprises exchange federation finance financial force foundation fund group guard holdings
    hospital house industries institute institution insurance international journal laboratories
    league media ministry motor motors nations network news office organisation organization
    parliament partners party patrol petroleum pharma police post power press products reserve
    resources school securities senate service services society steel systems technologies
    technology times tribunal trust union university
""")
PLACES = _words("""
    avenue bay beach city coast county east gulf hill island islands lake ocean park province river
    sea square states strait street valley west
""")
# Places that the news often names with no "in" before them, as in "Senator Quill of Ohio".
STATES = _words("""
    alabama alaska arizona arkansas california colorado connecticut delaware florida hawaii idaho
    illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota
    mississippi missouri montana nebraska nevada newhampshire newjersey newmexico newyork ohio
    northcarolina northdakota oklahoma oregon pennsylvania rhodeisland southcarolina southdakota
    tennessee texas utah vermont virginia washington westvirginia wisconsin wyoming dc calif
""")
# Common given names, for people who never get a title. The corpus adds those of its titled people.
GIVEN_NAMES = _words("""
    adam alan alex alexander ali amanda amy andrew andy angela ann anna anne anthony barbara ben
    bill bob brian bruce carl carlos carol catherine charles chris christine christopher dan daniel
    dave david dennis donald doug edward elizabeth emily emma eric frank gary george greg hans harry
    helen henry howard ian jack jacques james jane janet jason jean jeff jennifer jeremy jerry
    jessica jim joe john jonathan jose joseph josh juan julia julie justin karen karl kate keith ken
    kenneth kevin larry laura lindsay linda lisa luis margaret maria mario mark mary matt matthew
    michael michelle mike mohammed nancy neil nick nicholas patrick paul peter philip pierre rachel
    ray rebecca richard rick robert roger ron ronald ryan sam sarah scott sean simon stephen steve
    steven susan thomas tim timothy todd tom tony walter wayne william
""")
# Short given names that do not start as the full ones do.
NICKNAMES = {
    "mike": "michael", "bill": "william", "bob": "robert", "jim": "james", "joe": "joseph",
    "tom": "thomas", "dick": "richard", "chuck": "charles", "tony": "anthony", "liz": "elizabeth",
    "dave": "david", "rudy": "rudolph", "bernie": "bernard", "ted": "edward", "jerry": "jerrold",
}  # fmt: skip
CALENDAR = _words("""
    monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec
""")
# These often follow a company's name in a headline, and are no part of it.
FIGURES = _words("ipo fpo eps ebitda pat q h fy rs")
# Names whose "'s" belongs to them.
POSSESSIVES = (
    "Moody Poor McDonald Macy Lloyd Kohl Lowe Wendy Domino Barron Sotheby Christie Sainsbury People"
    " Men Women Children"
)
# The only words of ORGANISATIONS that are a name by themselves.
CHAMBERS = _words("house senate congress parliament")
# These have capitals, and name nobody when they stand alone.
NOT_NAMES = _words("""
    i ok tv gdp gnp cpi npa etf m&a r&d pc up down new chapter image images policy privacy
    rs dlr dlrs usd eur gbp inr am et est edt gmt ist pt jr sr ii iii iv no god christmas easter
    internet read more watch photo photos video update updates click here note live breaking
    exclusive related advertisement copyright reuter christian
    christians muslim muslims jewish jews catholic islamic black white western eastern northern
    southern north south central federal act bill covid super
""")
PARTISANS = _words("democrat democratic republican")  # "a California Democrat" is nobody's name.
CREDITS = _words("photo images")  # "AP Photo" and "Getty Images" only sign a picture.
NATIONALITIES = _words("""
    afghan african american arab argentine asian australian austrian belgian brazilian british
    canadian chilean chinese colombian cuban danish dutch ecuadorean egyptian english european
    filipino finnish french german greek hispanic indian indonesian iranian iraqi irish israeli
    italian japanese korean kurdish kuwaiti latin latino lebanese libyan malaysian mexican nigerian
    norwegian pakistani palestinian peruvian philippine polish portuguese russian saudi scottish
    soviet spanish swedish swiss syrian taiwanese thai turkish ukrainian venezuelan vietnamese
""")
# Names of one thing that no rule would join. The first is the one that is shown.
SAME = (
    "Federal Reserve|Fed|Federal Reserve Board",
    "Republican Party|GOP|Republicans",
    "Democratic Party|Democrats|Dems",
    "中国|中华人民共和国",
    "中国证监会|证监会|中国证券监督管理委员会",
    "深圳证券交易所|深交所",
    "上海证券交易所|上交所",
    "日本銀行|日銀",
)
# Ordinary words that the analysers take for proper nouns.
MISTAKEN = _words("""
    上市 上市公司 之日起 城市 关联 联合体 深度 交易所 人民政府 新区 公安局 金红利
    中科 开发区 高新区 全国 东西 高峰 云端 内外部 商报讯 中证网讯 大中 中长
    人民法院 中级人民法院 法院 海关 海外 青少年 长大 太阳 下城 新城 江山 山寨 国家 政府
    平成 令和 昭和 基幹産業 建設機械 ダイレクトメール スタッドレスタイヤ フルタイム バレンタイン
    스마트폰 남북 신간 민주 텔레콤 AI
""")
# A place is the same with one of these after it: 東京都 is 東京.
DISTRICTS = "都府県市省시도"
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟"
    "谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤习温骆"
    "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진나지엄채원천방공현함변염추"
)
