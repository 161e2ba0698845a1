"""Everyday words for up, down, good and bad.

A few dozen labels show only a handful of these, and the code cannot tell a word from its opposite.
Grouping them lets a label on "rises" teach "climbs" too. What each group means for polarity is
still learned from the labels alone.
"""

import numpy as np

from newsloom.arrays import Floats
from newsloom.text.tokenize.tokenizer import Tokenizer
from newsloom.text.vocabulary import Vocabulary

_GROUPS = {
    "up": """
        up rise rose risen gain climb jump surge soar rally advance increase grow grew growth high
        higher highest rebound expand double exceed beat leap
        増加 増える 増 上昇 上がる 伸びる 拡大 上回る 上向く 多い 高い 急騰 反発 増益 増収
        상승 증가 오르다 급등 확대 성장 반등 늘다 上涨 增长 上升 增加 大涨 反弹 涨
    """,
    "down": """
        down fall fell fallen drop decline slip slide slid dip plunge tumble slump sink sank shrink
        decrease low lower lowest cut crash miss slow slowdown
        減少 減る 減 低下 下落 下がる 落ちる 落ち込む 縮小 下回る 少ない 低い 急落 反落 減益 減収
        하락 감소 내리다 급락 축소 둔화 줄다 下跌 下降 减少 下滑 大跌 萎缩 跌
    """,
    "good": """
        good better best strong stronger improve recover win won success boost upgrade outperform
        bullish positive optimistic upbeat robust healthy benefit attractive buy
        良い 好調 堅調 順調 回復 改善 好転 活発 明るい 黒字 持ち直す
        호조 개선 회복 강세 흑자 호재 좋다 改善 复苏 强劲 利好 盈利 好转
    """,
    "bad": """
        bad worse worst weak weaker poor lose lost loss fail downgrade underperform bearish negative
        pessimistic worry fear concern crisis warn hurt suffer sluggish pressure sell avoid
        悪い 悪化 低迷 不振 厳しい 不調 鈍い 不安 懸念 赤字 不況
        부진 악화 약세 적자 악재 우려 위기 恶化 亏损 疲软 利空 危机 担忧
    """,
}


def sense_matrix(tokenizer: Tokenizer, vocabulary: Vocabulary) -> Floats:
    """(words, groups): 1 where a word of the vocabulary is in a group."""
    matrix = np.zeros((len(vocabulary), len(_GROUPS)), np.float32)
    for group, listed in enumerate(_GROUPS.values()):
        words = listed.split()
        # The others are in dictionary form already, and need no analyser to be loaded.
        stems = tokenizer.encode([word for word in words if word.isascii()]).terms
        columns = [vocabulary.columns.get(term) for term in (*words, *stems)]
        matrix[[column for column in columns if column is not None], group] = 1
    return matrix
