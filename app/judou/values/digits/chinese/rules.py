"""The rules of style, which say where a Mandarin or Cantonese number is written in figures.

The rules read an outline with one character for each unit. Every numeral that is left in it belongs
to a clear number, whose decimal point is `.`. The other characters are:

- `_` for a numeral inside a word, but `佰` for that of 百分之, and `?` for a numeral in doubt;
- `0` for figures, `a` for a Latin word, and `%` for "percent";
- any other Han character, folded.

At each number the first rule that fits decides. Its captures of `n` become figures, so a rule
without one keeps the words.
"""

from judou.text.numbers import DIGIT, NUMERAL, TWO_GUESSES
from judou.values.digits.chinese.cues import (
    APPOINTMENT,
    BEFORE_CLOCK,
    BEFORE_CODE,
    BEFORE_POINTS,
    BEFORE_SCORE,
    BEFORE_TIME,
    FUNCTION_WORD,
    HOUR,
    MEASURE,
    SINGLE,
    UNIT,
)

_ANY = rf"(?:{NUMERAL}|\.)++"
_END = f"(?!{NUMERAL}|[几0.?])"
_SPELT = f"(?:(?!两){DIGIT})"
_TEN_UP = f"(?=[十廿卅]|{SINGLE}[十廿百千万亿]){NUMERAL}++{_END}"
_WHOLE = f"(?:{_TEN_UP}|{DIGIT}{_END})"
_DOTTED = rf"(?:{NUMERAL}++(?:\.{NUMERAL}++)++{_END})"
_AMOUNT = f"(?:{_DOTTED}|{_WHOLE})"
_MONTH = "(?:十[一二]?|[一二三四五六七八九])"
_TENS = "(?:(?:[二三四五]?十|[廿卅])[一二三四五六七八九]?)"  # It fits a day or a minute.
_NEEDS_NO_NOUN = f"(?:(?<={NUMERAL}{{3}}|{NUMERAL}[十百千万亿]|[廿卅].)|(?={FUNCTION_WORD}))"

_AFTER_CLOCK = f"""(?:
    [钟半整多0了喇啦] | 正(?![确是好在]) | [一三_]刻 | 左右 | [之以]?[前后](?![面来])
    | {APPOINTMENT} | _[起齐块]
)"""
_POINTS = "(?:建议|意见|要求|原因|理由|看法|希望|体会|启示|注意|内容|共识|特点|好处|[水式底]|_是)"

RULES = rf"""(?x)(?={NUMERAL}|佰分之)(?:
    # 百分之二十, 百分之五到十
    (?P<percent>佰分之)(?P<n>{_AMOUNT})(?:[到至](?P<n>{_AMOUNT})(?!分之))?(?!点[几多?]|[到至][?])

    # Fractions, rough counts and numbers that are partly in figures stay: 三分之一, 几十, 二十来个
    | (?<=分之){_ANY} | {_ANY}(?=分之 | (?:点|米{SINGLE})?几 | 来(?:{MEASURE}|万))
    | (?={NUMERAL}*?{TWO_GUESSES.pattern})(?<!米)(?!{DIGIT}{{3}}|{_DOTTED}){_ANY}
    | (?:(?<=几|0点|0[万亿]) | (?<=[数0])(?=[十百千万亿]|{DIGIT}++{_END})){_ANY}
    # 十蚊八蚊, 十天半个月, 十个茶壶九个盖
    | 十(?P<counted>[^号楼月])(?:八|.{{0,3}}九)(?P=counted) | 十(?=[天日年]半.?[月载])
    # These numerals may end a decimal or a score: 三比二|十分钟后.
    | (?<=(?:[?]|\.{NUMERAL}+)点){_ANY} | (?<={NUMERAL}比){_ANY}(?={MEASURE})
    # One end of a range or score is not written without the other.
    | (?<=(?:[?]|第_+)[到至比]){_ANY} | {_ANY}(?=[到至][?])

    # 二零二四年, 九八年
    | (?:(?P<n>{DIGIT}{{4}})[到至])?(?P<n>{_SPELT}{{4}} | (?!一二|二三){_SPELT}{{2}})(?=年)
    | (?P<n>[五六七八九零][零五])(?=后)
    # 一月 alone is "a month".
    | (?<![年到至在从是])一月(?![份初底中上下到至]|{NUMERAL})
    # 三到五月, 三月五号到八号, 三月二十
    | (?:(?P<n>{_MONTH})[到至])?(?P<n>{_MONTH})月(?:
        (?P<n>{_TENS}|{SINGLE})(?:[日号]?[到至](?P<n>{_TENS}|{SINGLE}))?(?=[日号])
        | (?P<n>{_TENS})(?={FUNCTION_WORD})
    )?
    # 下个月五号, 弥敦道八号
    | (?<=[月路街道巷弄]|[今明昨听][天日][是系]?)(?P<n>{SINGLE})(?=号)
    | (?<=[本上下元]个?月)(?P<n>{SINGLE})(?=日)

    # An address that was not clear is no row of hours.
    | {NUMERAL}++(?:点{NUMERAL}++){{3,}}
    # Cantonese counts minutes in fives, which figures would hide: 三點踏三, 下晝三點九
    | {HOUR}点(?:[踏搭]{NUMERAL}++ | {NUMERAL}{{1,2}}个字 | {SINGLE}{_END}(?!{MEASURE}|刻))
    # 十点二十, 八点零五分, 下午三点五分
    | (?<!{BEFORE_POINTS})(?!(?<=有)一点|一点{NUMERAL}++(?!分){MEASURE})
      (?P<n>{HOUR})(?:点|时(?={NUMERAL}{{1,3}}分))
      (?P<n>{_TENS} | 零{SINGLE} | {_SPELT}(?=分))
      {_END}(?:分(?P<n>{_TENS}|零?{SINGLE})(?=秒))?
    # 两点到四点
    | (?P<n>{HOUR})(?:点半?)?[到至](?P<n>{HOUR})(?=点(?:[一三]刻|{_END}(?!{_POINTS})))
    # An hour alone. 点 is also "a little" and "a point", so the first three need more evidence.
    | (?<!{BEFORE_POINTS}|[有成])(?:
        (?<={BEFORE_CLOCK})(?!(?<=[天日])一时)(?P<n>{HOUR})(?=[点时](?![?几0]))
        | (?<=[定改约][在喺到]|现在是?|已经是?|而家系?)(?<!体现在)(?P<n>[两三])(?=点$)
        | (?P<n>一)(?=点[钟半](?!点))
        | (?!一点)(?P<n>{HOUR})(?=点{_AFTER_CLOCK})
        | (?![零一二两三]点)(?P<n>{HOUR})(?=点{_END}(?!{_POINTS}))
    )
    | {HOUR}(?=点(?!{NUMERAL}))

    # These may be times as well as decimals: 七点三分开, 而家係三點三
    | (?<!{BEFORE_SCORE})(?!零){HOUR}\.{SINGLE}(?=分(?![钟贝]))
    | (?<={BEFORE_TIME})(?!零){HOUR}\.{SINGLE}{_END}(?!{MEASURE}|版)
    # 三点一四, 一点五公里, 二点十点一
    | (?<!(?:{NUMERAL}|[?])点)(?P<n>{_DOTTED})(?!点(?:{NUMERAL}|[?]))
    # 三块五, 三块五毛二, 五蚊半, 八毛五
    | (?P<n>{_WHOLE})[块蚊元](?:
        (?P<n>{SINGLE})(?:[毛角毫](?P<n>{SINGLE}{_END})? | {_END}(?!{MEASURE})) | (?=半)
    )
    | (?P<n>{SINGLE})毛(?P<n>{SINGLE}){_END}(?!{MEASURE}|毛)
    # 块 is also "a piece".
    | (?<=(?:[花卖收付贵]|便宜)了?)(?P<n>[两三四五六七八九])(?=块{FUNCTION_WORD})
    # 一米八五, 三十七度五, 九秒八, 三比二
    | (?P<n>[一两二])米(?P<n>{_SPELT}){{1,2}}{_END}(?=多|(?!{MEASURE}))
    | (?P<n>[三四]十{SINGLE}?(?=度)|{_WHOLE}(?=秒)).(?P<n>{_SPELT}){{1,2}}(?={FUNCTION_WORD})
    | (?<![第比])(?P<n>{_WHOLE})比(?P<n>{_WHOLE})(?!{MEASURE})
    # 两分三十秒, 一小时二十分钟
    | (?P<n>{_WHOLE})(?:分钟?(?=零?{_WHOLE}秒) | 个?小时(?=零?{_WHOLE}分))
    | (?<={NUMERAL}个?小时)(?P<n>{SINGLE})(?=分)
    # Cantonese drops a leading 一: 百五蚊, 千二萬
    | (?P<n>[百千万][二三四五六七八九]万?)(?={MEASURE}|(?<!万.){FUNCTION_WORD})

    # The ends of a range may share a magnitude, so 三到五百 does not start at 3.
    | {SINGLE}[到至]{SINGLE}(?:[百千]|万(?={NUMERAL})){NUMERAL}*+(?:[到至]{_ANY})?
    | (?P<n>{_WHOLE})[到至](?:
        (?P<n>{_AMOUNT})(?={UNIT}) | (?P<n>{_TEN_UP}|{_DOTTED})(?:(?={MEASURE})|{_NEEDS_NO_NOUN})
    )
    # 五公里, 零下五度. 一 is often just "a": 等一分钟.
    | (?<![第这那每哪])(?!一(?:分钟|秒|小时|[米斤克吨元]|[块毛]钱)(?!{NUMERAL}))
      (?P<n>{_WHOLE})(?={UNIT})
    | (?<=_下|摄氏|气温)(?P<n>{SINGLE})(?=度)
    # 二十个, but not 第十个 or such idioms as 十室九空
    | (?!(?<=第)十{_END}|十.[九八])(?P<n>{_TEN_UP})(?={MEASURE})
    # With nothing counted, 十 and its teens must end their phrase: 今年十八了, but 十三姨
    | (?!十{_END})(?P<n>{_TEN_UP}){_NEEDS_NO_NOUN}

    # Telephone and room numbers, but not counting aloud
    | (?:
        (?<={BEFORE_CODE}) | (?={DIGIT}{{3,4}}+(?:[房室号路次]|巴士|公交|国道))
        | (?!一二三四|[一二三四]++{_END}|[三四五六七八九]{{1,7}}二一{_END})
          (?={DIGIT}{{5}} | {DIGIT}{{0,3}}[么〇] | {DIGIT}{{1,3}}零 | 一九{DIGIT}{{2}})
    )(?P<n>{_SPELT}{{3,}}+){_END}

    | {_ANY}
)"""
