"""Years, by number or from this one: 二零二四年, 九八年, 民国一百年, 出年."""

from datetime import date

import regex

from judou.text.numbers import figures
from judou.values.quantities import WHOLE, whole_value
from judou.values.wording import any_of

_YEARS_AHEAD = {"今": 0, "本": 0, "明": 1, "出": 1, "来": 1, "后": 2, "去": -1, "旧": -1, "前": -2}

# The first year of each era that is counted from one: the Republic, and the Ming and Qing reigns.
_ERAS = {
    name: int(year)
    for name, year in regex.findall(
        r"(\w\w) ([0-9]+)",
        """民国 1912 宣统 1909 光绪 1875 同治 1862 咸丰 1851 道光 1821 嘉庆 1796 乾隆 1736 雍正 1723
        康熙 1662 顺治 1644 崇祯 1628 天启 1621 泰昌 1620 万历 1573 隆庆 1567 嘉靖 1522 正德 1506
        弘治 1488 成化 1465 天顺 1457 景泰 1450 正统 1436 宣德 1426 洪熙 1425 永乐 1403 建文 1399
        洪武 1368""",
    )
}

YEAR = (
    rf"(?:(?:[公西]元)?(?P<year>{WHOLE})|[明清]?朝?(?P<era>{any_of(_ERAS)})(?:(?P<year>{WHOLE})|元)"
    rf"|(?P<far>大*)(?P<named_year>{any_of(_YEARS_AHEAD)})|(?P<year_steps>上+|下+|这|呢)一?个?)"
    "年[度份]?[的嘅]?"
)


def read_year(match: regex.Match[str], today: date) -> int | None:
    """Return the year of a match that may hold `YEAR`. Raise ValueError for a count of years."""
    if match["named_year"]:
        return today.year + further(_YEARS_AHEAD[match["named_year"]], match["far"])
    if match["year_steps"]:
        return today.year + count_steps(match["year_steps"])
    if match["era"]:
        return _ERAS[match["era"]] + whole_value(match["year"] or "1") - 1
    if not match["year"]:
        return None
    if len(digits := figures(match["year"])) == 2 and digits.isdecimal():
        latest = today.year + 20
        return latest - (latest - int(digits)) % 100
    if (year := whole_value(match["year"])) < 1000:
        raise ValueError("a number of years, not a year")
    return year


def count_steps(word: str) -> int:
    """Count the periods ahead: 下下 is 2, 上 is -1 and 这 is 0."""
    return word.count("下") - word.count("上")


def further(ahead: int, far: str) -> int:
    """Go one further for each 大, as in 大后天 and 大前年."""
    return ahead + (len(far) if ahead > 0 else -len(far))
