"""Full stops that mark an abbreviation or an initial, and not the end of a sentence."""

import regex

# A name or more of the sentence always follows these.
_LEADING = regex.compile(r"mrs?|ms|dr|prof|st|mt|gen|sen|gov|rev|capt|lt|col|sgt|vs|e\.g|i\.e|cf")
# These may end a sentence as well: initials, U.S., a.m., Ph.D., and the rest as listed.
_AMBIGUOUS = regex.compile(
    r"[a-hj-z]|(?:[a-z]{1,2}\.)+[a-z]|inc|ltd|co|corp|bros|dept|univ|jr|sr|etc|al|approx|ave|rd"
    r"|blvd|jan|feb|apr|aug|sept?|oct|nov|dec"
)
_BEFORE_FIGURES = frozenset({"no", "fig", "vol", "pp", "ch", "sec", "mar", "jun", "jul"})
_SENTENCE_OPENER = regex.compile(
    r"(?:I|We|You|He|She|It|They|The|An?|This|That|These|Those|There|Here|My|Our|Your|His|Her|Its"
    r"|Their|And|But|Or|So|Then|Now|However|Also|If|When|While|After|Before|Because|As|In|On|At|For"
    r"|What|Why|How|Who|Where|Which|Is|Are|Was|Were|Do|Does|Did|Can|Could|Would|Let|Please|Thanks?"
    r"|Yes|No|Not|OK|Well|Some|Many|Most|All|Every(?:one|body)?)(?![\w.])"
)


def is_abbreviation(key: str, following: str) -> bool:
    """Whether the sentence goes on after the unit `key` and a dot. `following` is as written."""
    if _LEADING.fullmatch(key) or (key in _BEFORE_FIGURES and following[:1].isdigit()):
        return True
    if key == "i":  # far more often the pronoun, unless another initial follows
        return following[1:2] == "."
    return bool(_AMBIGUOUS.fullmatch(key)) and not _SENTENCE_OPENER.match(following)
