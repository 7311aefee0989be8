import pytest

from judou_export.labelling.prompt import messages, read_marks, read_output


def test_the_examples_obey_the_rules_and_cover_the_marks():
    _, *examples, _ = [message["content"] for message in messages("你好")]
    marks = [
        read_marks(speech, read_output(reply))
        for speech, reply in zip(examples[::2], examples[1::2], strict=True)
    ]
    assert len(marks) == 3
    assert {kind for kinds in marks for kind in kinds} == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("reply", "output"),
    [
        ('{"output": "好。"}', "好。"),
        ('```json\n{\n "output": "\\u597d。"\n}\n```', "好。"),
        ('<think>{"output": "好"}?</think>{"output": "「\\"好\\"」。"}', '「"好"」。'),
        ("好。", None),
        ('{"output": ["好。"]}', None),
        ('{"output": "好', None),
        ('{"output": "\\q"}', None),
    ],
)
def test_read_output(reply, output):
    assert read_output(reply) == output


@pytest.mark.parametrize(
    ("speech", "output", "kinds"),
    [
        ("好呀你呢", "好呀！你呢?", [0, 2, 0, 3]),
        ("好呀你呢", "「好呀」……你呢", [0, 0, 0, 0]),
        ("ok see you", "OK,see you.", [1, 0, 2]),
        ("重2.5斤", "重2.5斤。", [0, 0, 2]),
        ("好呀你呢", "好啊，你呢？", None),
        ("我們走", "我们走。", None),
        ("我我走", "我走。", None),
        ("我走", "我走了。", None),
    ],
)
def test_read_marks(speech, output, kinds):
    assert read_marks(speech, output) == kinds
