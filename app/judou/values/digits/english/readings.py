"""Whether English number words can also be read as two things: at one point | five people left."""

import regex

from judou.values.digits.english.rules import MONTH, ONES, ORDINAL, SCALE, TENS, UNIT, WORD
from judou.values.digits.phrases import Phrase

_SURE_MARK = 0.8
_CONTEXT = 4  # words on either side

_CAN_END = regex.compile(f"(?:{WORD}|point_)$")
_CAN_START = regex.compile(f"(?:and_)?(?:a_)?(?:{WORD}|{ORDINAL})")

_PLURAL = """(?:
    (?!(?:[ih]s|w?as|has|this|its|us|plus|does|yes|always|perhaps|sometimes|unless)_)
    (?:[a-z]+[^s'_]s|people|men|women|children|feet|percent)_
)"""
_MEASURE = (
    f"(?:{UNIT}|(?:dollars|bucks|percent|times|points|feet|(?:second|minute|hour|day|year)s)_)"
)
_THINGS = f"(?!{_MEASURE}){_PLURAL}"
# A number and one of these make an adjective: a one time fee, two bedroom flats.
_SINGULAR = """(?:(?:
    time | way | off | star | bed(?:room)? | door | seat(?:er)? | person | piece | page | stor[e]?y
    | dollar | cent | pound | euro | second | minute | hour | day | night | week | month | year
    | inch | foot | mile | met(?:er|re) | lit(?:er|re) | gallon | ounce | third | half | quarter
)_)"""
_AMOUNT_OF = """(?:(?:
    costs? | paid | pay | spent | earned | turned | aged | (?:he|she)(?:'s|_is|_was)
    | i(?:'m|_am|_was)
    | (?:rent|price|budget|fee|bill|salary|total|score)_(?:is|was) | chapter | page | room | gate
)_(?:about_|only_|just_)?)"""
_ARTICLE = "(?:(?:^|_)(?:an?|the|this|that|each|every|my|your|his|her|its|our|their)_)"

# The number stands between < and >, and `/` is where the second reading would part it.
_SIGNS_IN_A_COUNT = regex.compile(
    rf"""(?x)
    (?:^|_)at_<one_point_/ | point_/(?!.*illion_).*>{_THINGS}
    | {SCALE}/(?!and_).*>{_SINGULAR} | {SCALE}/{ONES}>(?:{_THINGS}|of_)
    | (?<!{_ARTICLE})<{TENS}/{ONES}(?:>{_SINGULAR}|dollar_>)(?!olds?_)
    | /one_>(?:more|another|by_one|last|for_each)_
    | (?:^|_)(?:{_AMOUNT_OF}|{MONTH})<.*>{_THINGS}
    | (?:^|_)in_<two_thousand_/.*>{_THINGS}
    | {TENS}/{ONES}hundred_{SCALE} | illion_/(?!and_|.*{SCALE}.*>)
    | between_<.*{SCALE}/and_.*>(?!and_)
    """
)
# A time, a year or a code counts nothing: at five | thirty people came.
_SIGNS_IN_A_NAME = regex.compile(
    rf"""(?x)
    >{_PLURAL} | /{ONES}>(?:{_SINGULAR}|of_)
    | (?<!{_ARTICLE}|{MONTH})<{TENS}/{ORDINAL}>(?!of_)
    | (?<!(?:in|of|since|from|to|by|at|until|year|around|and)_)<(?:fif|six|seven)teen_/
    """
)
# Punctuators often put a comma inside a decimal or a measurement, so there it is no sign.
_MEASURED = regex.compile(rf"(?x)<.*point_.*> | /.*{SCALE} | /.*{_MEASURE} | >$")


def has_second_reading(phrase: Phrase, first: int, stop: int, is_count: bool) -> bool:
    """Return whether the punctuator or the words nearby suggest a cut inside a number's units."""

    def words(start: int, end: int) -> str:
        return "".join(f"{key}_" for key in phrase.keys[max(start, 0) : end])

    # Words after a sure mark say nothing about the number.
    after = words(stop, stop + _CONTEXT) if phrase.mark_chances[stop - 1] < _SURE_MARK else ""
    signs = _SIGNS_IN_A_COUNT if is_count else _SIGNS_IN_A_NAME
    for cut in range(first + 1, stop):
        left, right = words(first, cut), words(cut, stop)
        if not _CAN_END.search(left) or not _CAN_START.match(right) or regex.match(SCALE, right):
            continue
        context = f"{words(first - _CONTEXT, first)}<{left}/{right}>{after}"
        if signs.search(context):
            return True
        if is_count and phrase.mark_chances[cut - 1] > _SURE_MARK and not _MEASURED.search(context):
            return True
    return False
