"""What people call the columns of a news file, in English, Japanese, Korean and Chinese."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

Part = Literal["text", "summary", "title", "label", "date", "id", "other"]

FOLDER_COLUMN = "folder"

# Within a part, the likelier names come first. Spaces, underscores and letter case are ignored.
_NAMES: dict[Part, str] = {
    "text": """text body content contents fulltext article story sentence maintext document news
        本文 記事 テキスト 内容 文章 ニュース 본문 내용 기사 텍스트 문장 뉴스
        正文 文本 新闻 內容 內文 新聞 texte texto inhalt""",
    "summary": """summary description abstract snippet lead comment comments message review tweet
        post selftext 要約 概要 コメント 説明 요약 설명 댓글 摘要 简介 评论 描述""",
    "title": """title headline headlines heading subject タイトル 見出し 題名 表題 件名
        제목 헤드라인 타이틀 标题 標題 题目 titel titre título titulo""",
    "label": f"""label labels sentiment polarity tone class category target topic section
        newsgroup rating ラベル 極性 感情 ポジネガ センチメント 評価 判断 分類 カテゴリ カテゴリー
        ジャンル 라벨 레이블 감성 감정 극성 긍부정 분류 카테고리 标签 標籤 情感 情绪 极性 类别
        類別 分类 {FOLDER_COLUMN}""",
    "date": """date published publishedat pubdate datetime timestamp created createdat time day
        month year updated 日付 日時 年月日 掲載日 配信日 公開日 発行日 年月 날짜 일자 일시 작성일
        게시일 발행일 등록일 日期 时间 時間 datum fecha""",
    "id": """id articleid docid newsid storyid uid uuid guid identifier key no sno 記事id 番号
        識別子 아이디 식별자 번호 编号 編號 序号""",
    "other": """keywords keyphrases tags entities author authors byline url link source publisher
        ticker tickers company companyname organization address キーワード 著者 媒体
        키워드 기자 언론사 关键词 作者 来源""",
}
_RANKS = {
    part: {name: rank for rank, name in enumerate(names.split())} for part, names in _NAMES.items()
}
_PARTIAL = 100
# After a dot these only say which form of a field is meant, as in "headline.main".
_PLAIN_FORM = re.compile(r"\.(?:main|rendered|basic|plain|value|original)$")
_BESIDE = re.compile(
    r"(?i)(?:^|\.)(?:includes|users?|authors?|source|errors?|warnings|media|multimedia|images|places"
    r"|facets|aggregations|tags|keywords|categories|links|related)\."
)
_SUMMARY = re.compile(
    r"(?i)summary|description|abstract|snippet|lead_?paragraph|要約|概要|요약|摘要"
)
_WORD = re.compile(r"[A-Z]?[a-zà-ÿ]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+|\d+")


@lru_cache(maxsize=4096)
def name_rank(name: str, part: Part) -> int | None:
    """How well a column's name fits a part: lower is better, and None is not at all."""
    name = _PLAIN_FORM.sub("", unicodedata.normalize("NFKC", name[:80]))
    words = [word.casefold() for word in _WORD.findall(name)]
    if not words or len(words) > 6:
        return None
    ranks = _RANKS[part]
    if (rank := ranks.get("".join(words))) is not None:
        return rank
    # The last word says what a column is: "article_title" is a title, "title_id" an id.
    for penalty, word in enumerate(reversed(words), 1):
        for known, rank in ranks.items():
            if word == known or (not known.isascii() and word.endswith(known)):
                return penalty * _PARTIAL + rank
    return None


def is_about_others(name: str) -> bool:
    """Whether a nested field, such as "user.description", tells of something beside the article."""
    return _BESIDE.search(name) is not None


def is_summary(name: str) -> bool:
    """Whether a column, by its name, holds a short form of the text."""
    return _SUMMARY.fullmatch(name) is not None


def is_named(name: str, *parts: Part, exactly: bool = False) -> bool:
    """Whether a name is, or unless `exactly` holds, a usual name for one of the parts (or any)."""
    ranks = (name_rank(name[:80], part) for part in parts or _RANKS)
    return any(rank is not None and (rank < _PARTIAL or not exactly) for rank in ranks)
