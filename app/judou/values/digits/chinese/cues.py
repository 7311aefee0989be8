"""Patterns for the words around a number that show what it is. They are verbose, and folded.

A numeral inside such a word may have been masked as `_` by the time that a pattern reads it.
"""

from judou.text.numbers import NUMERAL
from judou.values.money import CURRENCIES
from judou.values.times.clock import DAY_PARTS
from judou.values.wording import any_of

SINGLE = "[一二两三四五六七八九]"
HOUR = f"(?:(?:二十|廿)[一二三四]?|十[一二三四五六七八九]?|零|{SINGLE})"

CURRENCY = any_of(name for name in CURRENCIES if len(name) > 1)
# Even a number below ten takes figures before one of these.
UNIT = f"""(?:
    {CURRENCY} | 元(?![素气旦首老帅宝]) | [块毛角]钱
    | 蚊 | 毫子 | 公[里斤分升顷克尺] | [千_][米克瓦卡伏] | [毫厘微纳][米升克秒安] | 平方 | 立方
    | 英[里尺寸] | 海里 | 米(?![饭粉线其]) | 斤(?![八两重_]) | 克(?![服制]) | [吨磅] | 摄氏度
    | 个?(?:[百佰]分点|巴仙|%) | 分钟 | 秒 | 小时 | 周?岁
    | 楼(?!主) | 单元 | 栋(?={NUMERAL}) | 路(?=公交|车|巴士)
    | 号(?=[线楼门床桌馆厅车房]|出口|风球|窗口|柜台|站台|月台|航站)
)"""
# These count whole things, so a decimal seldom comes before one.
COUNTER = """(?:
    [个位人名口只条张件份杯碗碟瓶支枝盒包袋箱罐桶台部架辆间套栋幢座层楼号页本篇首集期章节届次遍趟]
    | [场班站双对串片粒颗根把头匹棵株朵封项种款类家户所组队批轮路室字票笔道门枚艘席例起步圈卷册幅]
    | [处句行局宗则堂科针床任通单案题桌餐顿晚顶盏扇版省县勺]
)"""
MEASURE = f"""(?:
    {UNIT} | 世纪 | 星期 | 礼拜 | 学分 | 周年 | 年代 | {COUNTER}
    | [级度倍升尺呎亩里块天日年周分股平坪码寸吋伏瓦文円镑欧刀元代强点多余]
)"""
# These can follow a number that counts nothing, but cannot go on as an idiom or a name.
FUNCTION_WORD = """(?:
    $ | [a_佰] | [的了是就都也还才又再吧吗呢啊啦喇嘛哦喔嘅咗啫咋㗎啰系到至和跟与或加减乘除比]
    | [我你他她佢] | 左右 | 上下 | 出头 | 以[上下内] | 之[间内] | 等于
)"""

BEFORE_CLOCK = f"""(?:
    {any_of(part for part in DAY_PARTS if len(part) > 1)}
    | [今明昨听琴寻后][天日早朝晚] | [每当][天日晚] | [号日] | (?:周|星期|礼拜)[_一二三四五六日天]
)"""
APPOINTMENT = """(?:
    [见睡瞓] | 准时 | 开[始会门工场] | 起[床身飞] | [上下放返收][班课工学] | 出[发门] | 集合 | 结束
    | 关门 | [吃食饮].{0,2}[饭茶餐] | [在喺].{1,8}[见等]
)"""
BEFORE_CODE = f"""(?:
    (?:号码?|电话|手机|热线|[密编证]码|邮编|[拨打]|房间|航班|分机|车牌|a|[前后末尾头](?:_|{SINGLE})位数?)
    [是系为]?
)"""
BEFORE_SCORE = (
    "(?:(?:分数?|成绩|豆瓣|雅思|平均|[考得打拿攞评高低差涨降][了咗到出]?)[是系为有才达]?)"
)
BEFORE_TIME = "(?:(?:[而依宜]家|现在|已经|(?<!大)约[了咗好]?|等到|就嚟|时间)[是系在喺]?)"
BEFORE_VERSION = "(?:(?:版本号?|地址|网关|服务器|系统|固件|[升降]级|更新|a)[是系为到至]?)"
# After these, 一点 is "a point" or "a little", and 三点 is "three points".
BEFORE_POINTS = "(?:[第这那呢嗰哪]|以[上下])"
