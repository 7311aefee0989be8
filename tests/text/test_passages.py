from hypothesis import given
from hypothesis import strategies as st

from judou.text.passages import split_passages


@given(st.text("三十點半第什麼號好㗎", min_size=1), st.sets(st.integers(1, 9)).map(sorted))
def test_bare_han_characters_are_read_as_any_other_text_is(text, long_pauses):
    [bare] = split_passages(text, long_pauses=long_pauses)
    [line] = split_passages(text + "\n", long_pauses=long_pauses)
    line.speech = text
    for passage in bare, line:
        passage.starts, passage.ends = [*passage.starts], [*passage.ends]
    assert bare == line
