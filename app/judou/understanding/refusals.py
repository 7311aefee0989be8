"""The plainest ways to refuse a value or take it back, which are the same in every domain.

A tagger that learnt from a few dozen turns often finds both values of 不是二十度是二十三度, but
not which of them is meant. The words between them then decide.
"""

from collections.abc import Sequence

import regex

from judou.text.passages import Passage
from judou.understanding.domain import Domain
from judou.understanding.tags import DENY, Span

_SURE = 0.9

# These patterns match units' keys, which are in Simplified script. 是不是 and 要唔要 only ask.
_REFUSES_NEXT = regex.compile(r"(?:(?<![是系])[不唔][是系]|(?<!要)[不唔]想?要)$")
_TAKES_BACK = regex.compile(
    r"(?<!对)不对|(?<!啱)唔啱|[说讲搞]错|错[了咗]|sorry|[不唔][是系][呀啊]?[是系]"
)
_WANTS_NEXT = regex.compile(r"(?:[是系要]|[改换][成做到为])$")
_AFFIRMS_NEXT = regex.compile(r"(?<![不唔].?)[是系]$")
_EXCEPTS_NEXT = regex.compile(r"除[了咗去]$")
# After an exception, these mean "nothing but" or "as well as": 除了旺角都不去, 除了旺角还要去中环.
_KEEPS_EXCEPTION = regex.compile(r"[不唔咪还也仲亦再]|别(?!的)|都[要想去]|[没冇](?!意见|问题|所谓)")


def settle_actions(passage: Passage, spans: Sequence[Span], domain: Domain) -> list[Span]:
    """Overrule the tagger where it is unsure, or gives one action to values that are opposed."""
    settled = {span: span for span in spans}
    for slot in domain.deniable_slots.intersection(span.slot for span in spans):
        own = [span for span in spans if span.slot == slot]
        undecided = len(own) > 1 and len({span.action for span in own}) == 1
        if not undecided and all(span.confidence >= _SURE for span in own):
            continue
        wanted = domain.plain_kinds[slot].action
        for span, refused in zip(own, _refusals(passage, own), strict=True):
            if refused is not None and (undecided or span.confidence < _SURE):
                action = DENY if refused else wanted if span.action == DENY else span.action
                settled[span] = span._replace(action=action)
    return list(settled.values())


def _refusals(passage: Passage, spans: Sequence[Span]) -> list[bool | None]:
    """Say whether the words around each value of a slot refuse it, or None if they do not tell."""
    starts, ends = [0, *(span.last + 1 for span in spans)], [span.first for span in spans]
    gaps = ["".join(passage.keys[start:end]) for start, end in zip(starts, ends, strict=False)]
    verdicts: list[bool | None] = []
    for span, before, after in zip(spans, gaps, [*gaps[1:], ""], strict=True):
        if _REFUSES_NEXT.search(before) or _TAKES_BACK.search(after):
            verdicts.append(True)
        elif _EXCEPTS_NEXT.search(before):
            rest = "".join(passage.keys[span.last + 1 :])
            verdicts.append(None if _KEEPS_EXCEPTION.search(rest) else True)
        else:
            replaces = _WANTS_NEXT.search(before) or _TAKES_BACK.search(before)
            wanted_second = verdicts[-1:] == [True] and replaces
            wanted_first = _AFFIRMS_NEXT.search(before) and _REFUSES_NEXT.search(after)
            verdicts.append(False if wanted_first or wanted_second else None)
    return verdicts
