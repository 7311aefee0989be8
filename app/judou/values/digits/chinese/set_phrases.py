"""Sayings and names that look like counts, and that the dictionary lacks. They are folded.

The dictionary and the rules of style already spare most idioms and names. A wrong cut through a
run of numerals is never mended here, but by the costs in `words` and `numbers`.
"""

import regex

from judou.text.numbers import NUMERAL

_PHRASES = (
    # The lunar calendar, festivals and events keep their numerals.
    f"(?:[农阴旧]历的?(?:{NUMERAL}{{1,2}}月)?|[正腊]月|大年)初?{NUMERAL}{{0,3}}",
    "(?<![年月最当起期])初[四五六七八九十](?![十百千万])",
    f"(?<!{NUMERAL}|[今去明那当每])年(?=三十[晚夜]|[廿卅]){NUMERAL}{{1,3}}",
    f"{NUMERAL}{{1,2}}月(?:初{NUMERAL}|份?(?:天|花|雪|飞雪|怀胎|春风|围城|芥菜|流火|兰))",
    "[七八]月十[四五](?![日号])|(?:二月二|三月三|九月九)(?![十日号])|[阳烟][春花]三月",
    "初一.{0,4}十五|十五的月亮|三十晚上|七月半|[五八]月节|红[五六]月",
    "双十[一二]?|十一(?=假|长假|黄金|国庆|期间|放假|小长假)",
    # Spacecraft, kings, schools, armies and places are named by number.
    f"(?:神舟|嫦娥|长征|天宫|天问|阿波罗|路易){NUMERAL}{{1,3}}",
    f"{NUMERAL}{{2,4}}(?=中(?![午奖间国])|路?军(?![人队])|国集团|大山|届[一二三四五六七]中)",
    f"{NUMERAL}{{1,3}}里(?=[铺堡店河屯桥亭洋长坪香园])|(?<!{NUMERAL})十里|十三行",
    f"{NUMERAL}{{1,4}}(?=[铺泉寺峰洞氪]|元桥|章经|星宿|烈士|重天|罗汉|个心眼|年后又是|年一甲子)",
    # 元 is not always money.
    f"[中内外大小]三元|三元(?=[化论里朗]|对立|结构|[一二]次)|(?<!{NUMERAL}|点)二元(?!钱|{NUMERAL}|$)",
    "[三四]元(?=[组酸醇区]|关系|催化|及第)",
    # Idioms and titles
    "十万(?:[八九]千[里七]|个为什)|(?:[两三九]万|[三八][百千])里|十八层地狱|祖宗十八|千儿八百",
    "三百六十五?行|七十二(?=家房客|行|般)|三十六(?=[着招行])|一百零八(?=将|好汉)|唐诗三百",
    "(?:佳丽|弱水|直下|白发|后宫|食客)三千|三千(?=佳丽|弱水|世界|宠爱|青丝|烦恼)",
    "八百(?=标兵|伴)|三百(?=回合)|(?:二十|廿)四(?=[孝桥味])|十六(?=分音)|一分一秒|[三五]分钟热度",
    f"(?<!{NUMERAL})[二三四五六七八]十(?=知天命|古来|耳顺|功名|[肩岚铃音]|大[寿盗]?(?![概约]))",
    f"(?<!{NUMERAL})(?:二百五(?!{NUMERAL}|[块元蚊万])|十三点(?![钟半整]|{NUMERAL}))",
    f"(?<!{NUMERAL})十二(?:万分|[分个](?=[的地感精满]))|一[万百]个(?=不|放?心|理由|愿意)",
    # Proverbs
    "十年(?:如一|一剑|河[东西]|不晚|怕|生死|修得|少$|[不唔][逢鸣])|台下十年|三十年河西|八百年(?=[前没不])",
    "五十步笑一?百?|十五个吊桶|[怕退]一万|五百(?=年前是一家)|三岁(?:看[老大小]|定八十)|七岁看老",
    "一千个(?=读者|哈姆)|十[个根只]手?指|一万年太久|四十一枝花|[杀伤]敌一千|自损八百|动骨一百",
    "(?:步走活到|长忧)九十九|养儿一百|一百岁唔死|一百二十个放|四万咁",
)
SET_PHRASE = regex.compile("|".join(_PHRASES))
