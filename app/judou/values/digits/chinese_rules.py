"""Where a Mandarin or Cantonese number is written in figures.

The rules read an outline with one character for each unit: a folded Han character, `0` for figures,
`a` for a Latin word, `%` for "percent", or `_` for a numeral in a set phrase. At each number the
first rule that fits decides. Its captures of `n` become figures, so a rule without one keeps words.
"""

from judou.text.numbers import DIGIT, NUMERAL
from judou.values.money import CURRENCIES
from judou.values.times.clock import DAY_PARTS
from judou.values.wording import any_of

_END = f"(?!{NUMERAL}|[几0])"
_SINGLE = "[一二两三四五六七八九]"
_SPELT = f"(?:(?!两){DIGIT})"
_TEN_UP = f"(?=[十廿卅]|{_SINGLE}[十廿百千万亿]){NUMERAL}{{1,24}}+(?<![两零么])"
_WHOLE = f"(?:{_TEN_UP}|{DIGIT}){_END}"
_DECIMAL = f"(?:{_TEN_UP}|{DIGIT})点{_SPELT}{{1,12}}+(?:万亿|万|亿)?{_END}"
_AMOUNT = f"(?:{_DECIMAL}|{_WHOLE})"
_MONTH = "(?:十[一二]?|[一二三四五六七八九])"
_TENS = "(?:(?:[二三四五]?十|[廿卅])[一二三四五六七八九]?)"  # of a day or a minute
_HOUR = f"(?:(?:二十|廿)[一二三四]?|十[一二三四五六七八九]?|零|{_SINGLE})"

# Even a number below ten takes figures before one of these.
_UNIT = f"""(?:
    {any_of(name for name in CURRENCIES if len(name) > 1)} | 元(?![素气旦首老帅宝]) | [块毛角]钱
    | 蚊 | 毫子 | 公[里斤分升顷克尺] | [千_][米克瓦卡伏] | [毫厘微纳][米升克秒安] | 平方 | 立方
    | 英[里尺寸] | 海里 | 米(?![饭粉线其]) | 斤(?![八两重]) | 克(?![服制]) | [吨磅] | 摄氏度
    | 个?(?:百分点|巴仙|%) | 分钟 | 秒 | 小时 | 周?岁
    | 楼(?!主) | 单元 | 栋(?={NUMERAL}) | 路(?=公交|车|巴士)
    | 号(?=[线楼门床桌馆厅车房]|出口|风球|窗口|柜台|站台|月台|航站)
)"""
_MEASURE = f"""(?:
    [个位人名口只条张件份杯碗碟瓶支枝盒包袋箱罐桶台部架辆间套栋幢座层号页本篇首集期章节届次遍趟]
    | [场班站级度倍升尺呎亩里双对串块片粒颗根把头匹棵株朵封项种款类天日晚年周分家户所组队批轮路室]
    | [字票股笔道门枚艘席例起步圈卷册幅处句行局宗平坪码寸吋伏瓦文円镑欧刀元则堂科针床代任通单案强]
    | 题 | 世纪 | 星期 | 礼拜 | 学分 | 点{_END} | [多余] | {_UNIT}
)"""
# What can follow a number that counts nothing, but cannot go on as an idiom or a name.
_FUNCTION_WORD = """(?:
    $ | [a_] | [的了是就都也还才又再吧吗呢啊呀啦喇嘛哦喔嘅咗啫咋㗎啰系到至和跟与或加减乘除比]
    | [我你他她佢] | 左右 | 上下 | 出头 | 以[上下内] | 之[间内] | 等于
)"""
_BEFORE_CLOCK = f"""(?:
    {any_of(part for part in DAY_PARTS if len(part) > 1)}
    | [今明昨听琴寻][天日早朝晚] | [每当][天日晚] | [号日] | (?:周|星期|礼拜)[_日天]
)"""
_APPOINTMENT = """(?:
    [见睡] | 准时 | 开[始会门工场] | 起[床身飞] | [上下放返收][班课工学] | 出[发门] | 集合 | 结束
    | 关门 | [吃食].?[饭茶] | [在喺].{1,8}[见等]
)"""
_AFTER_CLOCK = f"""(?:
    [钟半整多0了喇啦] | 正(?![确是好在]) | [一三]刻 | 左右 | [之以]?[前后](?![面来])
    | {_APPOINTMENT}
)"""
_POINTS = "(?:建议|意见|要求|原因|理由|看法|希望|体会|启示|注意|内容|共识|特点|好处|[水式底])"
_BEFORE_CODE = "(?:号码?|电话|手机|热线|[密编证]码|邮编|[拨打]|房间|航班|分机|车牌|a)[是系为]?"

RULES = f"""(?x)(?={NUMERAL}|_分之)(?:
    # 百分之二十, 百分之五到十
    (?P<percent>[百_]分之)(?P<n>{_AMOUNT})(?:[到至](?P<n>{_AMOUNT})(?!分之))?(?!点[几多])

    # Fractions, rough counts and numbers that are partly in figures stay: 三分之一, 几十, 二十来个
    | {NUMERAL}{{1,24}}+(?:分之{NUMERAL}*+ | (?:点|米{_SINGLE})?几 | 来(?={_MEASURE}|万)) | 十多
    | (?:(?<=[几0]|0点) | (?<=数)(?=[十百千万亿])){NUMERAL}++
    # 十蚊八蚊, 十天半个月, 十个茶壶九个盖
    | 十(?P<counted>[^号楼月])(?:八|.{{0,3}}九)(?P=counted) | 十(?=[天日年]半.?[月载])

    # 二零二四年, 九八年
    | (?:(?P<n>{DIGIT}{{4}})[到至])?(?P<n>{_SPELT}{{4}} | (?!一二|二三){_SPELT}{{2}})(?=年)
    | (?P<n>[五六七八九零][零五])(?=后)
    # 一月 alone is "a month"
    | (?<![年到至在从是])一月(?![份初底中上下到至]|{NUMERAL})
    # 三到五月, 三月五号到八号, 三月二十
    | (?:(?P<n>{_MONTH})[到至])?(?P<n>{_MONTH})月(?:
        (?P<n>{_TENS}|{_SINGLE})(?:[日号]?[到至](?P<n>{_TENS}|{_SINGLE}))?(?=[日号])
        | (?P<n>{_TENS})(?={_FUNCTION_WORD})
    )?
    # 下个月五号, 弥敦道八号
    | (?<=[月路街道巷弄]|[今明昨听][天日][是系]?)(?P<n>{_SINGLE})(?=号)
    | (?<=[本上下元]个?月)(?P<n>{_SINGLE})(?=日)

    # Cantonese counts minutes in fives, which figures would hide: 三點踏三, 下晝三點九
    | {_HOUR}点(?:[踏搭]{NUMERAL} | {NUMERAL}{{1,2}}个字)
    | (?<={_BEFORE_CLOCK}){_HOUR}点{_SINGLE}{_END}(?![分刻])
    | {_HOUR}点{_SINGLE}(?={_APPOINTMENT})
    # 十点二十, 八点零五分, 下午三点五分
    | (?<![第这那])(?P<n>{_HOUR})(?:点|时(?={NUMERAL}{{1,3}}分))
      (?P<n>{_TENS} | 零{_SINGLE}(?=分)
        | (?<={_BEFORE_CLOCK}{_HOUR}点)(?:零{_SINGLE}|{_SINGLE}(?=分)))
      {_END}(?:分(?P<n>{_TENS}|零?{_SINGLE})(?=秒))?
    # 两点到四点
    | (?P<n>{_HOUR})(?:点半?)?[到至](?P<n>{_HOUR})(?=点(?:[一三]刻|{_END}(?!{_POINTS})))
    # An hour alone. 点 is also "a little" and "a point", so the first three need more evidence.
    | (?<![第这那有成]|以[上下])(?:
        (?<={_BEFORE_CLOCK})(?!(?<=[天日])一时)(?P<n>{_HOUR})(?=[点时](?:[一三]刻|{_END}))
        | (?<=[定改约][在喺到]|现在是?|已经是?|而家系?)(?<!体现在)(?P<n>[两三])(?=点$)
        | (?P<n>一)(?=点[钟半](?!点))
        | (?!一点)(?P<n>{_HOUR})(?=点{_AFTER_CLOCK})
        | (?![零一二两三]点)(?P<n>{_HOUR})(?=点{_END}(?!{_POINTS}))
    )

    # 三点一四, 一点五公里, but not 三点二点一
    | {_DECIMAL}(?:点{NUMERAL}++)++
    | (?<!第)(?=(?!一点)|一点{DIGIT}(?:{DIGIT}|[万亿]|{_MEASURE}|$))(?P<n>{_DECIMAL})
    # 三块五, 三块五毛二, 五蚊半, 八毛五
    | (?P<n>{_WHOLE})[块蚊元](?:
        (?P<n>{_SINGLE})(?:[毛角毫](?P<n>{_SINGLE}{_END})? | {_END}(?!{_MEASURE})) | (?=半)
    )
    | (?P<n>{_SINGLE})毛(?P<n>{_SINGLE}){_END}
    # 块 is also "a piece".
    | (?<=(?:[花卖收付贵]|便宜)了?)(?P<n>[两三四五六七八九])(?=块{_FUNCTION_WORD})
    # 一米八五, 三十七度五, 九秒八, 三比二
    | (?P<n>[一两二])米(?P<n>{_SPELT}){{1,2}}{_END}
    | (?P<n>[三四]十{_SINGLE}?(?=度)|{_WHOLE}(?=秒)).(?P<n>{_SPELT}){{1,2}}(?={_FUNCTION_WORD})
    | (?<![第比])(?P<n>{_WHOLE})比(?P<n>{_WHOLE})(?!{_MEASURE})
    # Cantonese drops a leading 一: 百五蚊, 千二萬
    | (?P<n>[百千万][二三四五六七八九]万?)(?={_MEASURE}|(?<!万.){_FUNCTION_WORD})

    # Both ends of a range or neither. 三到五百 does not start at 3.
    | {_SINGLE}[到至]{_SINGLE}[百千]{NUMERAL}*+
    | (?P<n>{_WHOLE})[到至](?:
        (?P<n>{_AMOUNT})(?={_UNIT}) | (?P<n>{_TEN_UP}){_END}(?={_MEASURE}|{_FUNCTION_WORD})
    )
    # 五公里, 零下五度. 一 is often just "a": 等一分钟.
    | (?<![第这那每哪])(?!一(?:分钟|秒|小时|[米斤克吨元]|[块毛]钱)(?!{NUMERAL}))
      (?P<n>{_WHOLE})(?={_UNIT})
    | (?<=_下|摄氏|气温)(?P<n>{_SINGLE})(?=度)
    # 二十个, but not 第十个 or such idioms as 十室九空
    | (?!(?<=第)十{_END}|十.[九八]|一十)(?P<n>{_TEN_UP}){_END}(?={_MEASURE})
    # With nothing counted, 十 and its teens must end their phrase: 今年十八了, but 十三姨
    | (?!十{_END})(?P<n>{_TEN_UP}){_END}
      (?:(?<={NUMERAL}{{3}}|{NUMERAL}[十百千万亿]|[廿卅].) | (?={_FUNCTION_WORD}))

    # Telephone and room numbers, but not counting aloud
    | (?:
        (?<={_BEFORE_CODE}) | (?={DIGIT}{{3,4}}+(?:[房室号路次]|巴士|公交|国道))
        | (?!一二三(?:四|{_END})|[三四五六七八九]{{1,7}}二一{_END})
          (?={DIGIT}{{5}} | {DIGIT}{{0,3}}[么〇] | {DIGIT}{{1,3}}零 | 一九{DIGIT}{{2}})
    )(?P<n>{_SPELT}{{3,24}}+){_END}

    | {NUMERAL}++
)"""
