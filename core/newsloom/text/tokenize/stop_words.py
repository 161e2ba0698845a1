"""Words that say nothing about a subject.

No list holds a negation or a direction word: "not", "up" and "below" are what the news is about.
"""

_SPACED = {
    "en": """
        the an this that these those some any each every either both all such other others another
        own same much many several
        me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
        himself she her hers herself it its itself they them their theirs themselves
        someone something somebody anyone anything anybody everyone everything everybody
        who whom whose which what when where why how whoever whatever whenever wherever whether
        am is are was were be been being have has had having do does did doing done
        will would shall should can could may might must ought ll re ve
        and or but if then else so than as because although though while whereas unless until till
        since however therefore thus hence yet also
        of to in on at by for from with within into onto upon about across along among amongst amid
        around between through throughout during before after toward towards via per
        here there now just only even very too quite rather really still already again ever often
        perhaps maybe anyway indeed etc eg ie mr mrs ms
        say says said saying get gets got getting let lets
        http https www com
    """,
    "de": """
        der die das den dem des ein eine einen einem einer eines und oder aber dass wenn als wie
        ich du er sie es wir ihr sich ihm ihn ihre ihren sein seine seinen dieser diese dieses
        ist sind war waren sei hat haben hatte wird werden wurde wurden kann soll will
        in im an am auf aus bei beim mit nach von vom vor zu zum zur für um durch bis
        auch noch nur schon so doch man da was wer sagte
    """,
    "es": """
        el la los las lo un una unos unas del al de en con por para entre desde hasta
        que pero como si cuando donde porque se su sus le les me nos yo él ella ellos mi
        este esta estos estas ese esa eso esto es son era fue ser está están ha han había hay
        también ya muy todo todos dijo según
    """,
    "fr": """
        le la les un une des du de au aux en dans par pour avec sur entre chez depuis
        et ou mais que qui qu dont où si comme je tu il elle on nous vous ils elles se lui
        ce cet cette ces son sa ses leur leurs notre est sont était été être ont avait avoir sera
        aussi très tout tous selon
    """,
    "it": """
        il lo la gli le un uno una di del dello della dei degli delle dell da dal dalla in nel
        nella nell al alla ai alle all con per tra fra sul sulla ed ma che chi se come
        si ci ne suo sua suoi loro questo questa sono era essere stato ha hanno anche già molto
    """,
    "nl": """
        de het een van in op aan bij met voor uit door naar om te tot en of maar dat als dan
        ik je hij zij ze we wij zich hun haar dit deze die is zijn was waren heeft hebben had
        wordt worden werd zal kan ook nog al er zo wat wie volgens
    """,
    "pt": """
        os as um uma uns umas de do da dos das em no na nos nas ao aos por pelo pela para com entre
        que mas ou como se quando porque eu ele ela eles seu sua seus suas este esta esse essa isso
        são era foi ser está estão tem têm há também já muito disse segundo
    """,
}
SPACED_STOP_WORDS = {language: frozenset(words.split()) for language, words in _SPACED.items()}

# Particles, endings and pronouns go by their word class, so these lists hold only what is left.
# The Japanese words are in Sudachi's normalised spelling.
_JAPANESE = """
    為る 居る 有る 成る 言う 出来る 来る 行く 遣る おる 致す 下さる 頂く 貰う 呉れる 仕舞う 見る
    因る よる つく 置く 対する 関する 於く 思う 御座る 事 こと 物 もの 為 ため 所 ところ
    様 よう 訳 筈 方 時 中 等 他 内 共 そう こう どう 又 尚 及び 其々
    年 月 日 箇月 割 比 数 量 程度 以降
"""
_KOREAN = "하다 되다 있다 이다 같다 대하다 위하다 통하다 따르다 말하다 보다 그렇다 이렇다 및 또 때"
_CHINESE = """
    是 有 在 为 為 说 說 称 稱 将 將 会 會 能 要 可 可以 也 都 就 还 還 又 已 已经 已經 很 等 中
    让 讓 被 把 这 這 那 个 個 们 們 与 與 对 對 于 於 从 從 进行 進行 表示
"""
ANALYSED_STOP_WORDS = frozenset(f"{_JAPANESE} {_KOREAN} {_CHINESE}".split())
