import pytest

from judou.text.units import unit_keys
from judou.values.finding import find_values


@pytest.mark.parametrize(
    ("text", "type", "values"),
    [
        ("個半鐘之後叫我", "duration", ["个半钟"]),
        ("倒计时1小时20分钟", "duration", ["1小时20分钟"]),
        ("差五分八点叫我", "time", ["差五分八点"]),
        ("明天7:30", "time", ["明天7:30"]),
        ("明天三点一起走", "time", ["明天三点"]),
        ("七点叫我不对八点", "time", ["七点", "八点"]),
        ("订七点到九点的位子", "time", ["七点到九点"]),
        ("中秋节前一天的票", "time", ["中秋节前一天"]),
        ("下周三十点开会", "time", ["下周三十点"]),
        (
            "约三月五号下午两点半到三月六号上午十点",
            "time",
            ["三月五号下午两点半到三月六号上午十点"],
        ),
        ("明天前往北京", "time", ["明天"]),
        ("国庆期间的机票", "time", ["国庆期间"]),
        ("导航到大前门", "time", []),
        ("声音调高一点", "time", []),
        ("调到二十六度半吧", "number", ["二十六度半"]),
        ("我要三十几个", "number", ["三十几个"]),
        ("两杯多少钱", "number", ["两杯"]),
        ("播放mp3", "number", []),
        ("选倒数第二个", "ordinal", ["倒数第二个"]),
        ("转两百五十块给他", "money", ["两百五十块"]),
    ],
)
def test_whole_values_are_found(text, type, values):
    keys = unit_keys(text)
    assert ["".join(keys[span.start : span.stop]) for span in find_values(keys, [type])] == values
