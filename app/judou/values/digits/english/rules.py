"""Where an English number is written in figures.

The rules read a phrase's words, each followed by `_`. At each word the first rule that fits
decides, and one that captures nothing keeps the words.
"""

from judou.text.english_numbers import SCALES, WORD_VALUES
from judou.values.wording import any_of

VALUES = WORD_VALUES | {"oh": 0, "a": 1}
_IRREGULAR = {
    1: "first",
    2: "second",
    3: "third",
    5: "fifth",
    8: "eighth",
    9: "ninth",
    12: "twelfth",
}
ORDINALS = {
    _IRREGULAR.get(value, f"{word.replace('ty', 'tie')}th"): value
    for word, value in VALUES.items()
    if value
}
DECADES = {f"{word[:-1]}ies": value for word, value in VALUES.items() if value >= 20}


def _words(values: dict[str, int], low: int, high: int) -> str:
    names = (word for word, value in values.items() if low <= value <= high and word != "a")
    return f"(?:{any_of(names)}_)"


_DIGIT, ONES = _words(VALUES, 0, 9), _words(VALUES, 1, 9)
TENS, ORDINAL = _words(VALUES, 20, 90), _words(ORDINALS, 1, 90)
_TEN_UP = f"(?:{TENS}{ONES}?|{_words(VALUES, 10, 19)})"
_BELOW_100 = f"(?:{_TEN_UP}|{ONES})"
_HUNDREDS = f"(?:(?:{_BELOW_100}|a_)hundred_(?:(?:and_)?{_BELOW_100}(?!hundred_))?|{_BELOW_100})"
_MILLION_UP = _words(SCALES, 10**6, 10**12)
# Scales only fall, so "two thousand three thousand" is not one number.
_GROUPS = "".join(
    f"(?:(?:(?<=(?:illion|thousand)_)and_)?(?:{_HUNDREDS}|a_){scale}_)?"
    for scale in ("trillion", "billion", "million", "thousand")
)
_WHOLE = f"""(?:
    (?=(?:{_HUNDREDS}|a_)(?:thousand_|{_MILLION_UP})){_GROUPS}(?:(?:and_)?{_HUNDREDS})?
    | {_HUNDREDS} | zero_
)"""
SCALE = _words(SCALES, 100, 10**12)
WORD = f"(?:{_words(VALUES, 1, 90)}|zero_|{SCALE})"
_END = f"(?!(?:point_)?(?:oh_)?{WORD}|point_oh_|and_a_(?:half|quarter)_|[0-9])"
_PLACES = f"(?:point_(?:{_DIGIT}{{1,12}}|{_TEN_UP}))"
_AMOUNT = f"(?>(?:{_HUNDREDS}|zero_){_PLACES}{_MILLION_UP}|{_WHOLE}{_PLACES}?){_END}"
_NTH = f"(?:{TENS}{_words(ORDINALS, 1, 9)}|{ORDINAL})"
_TWO_FIGURES = f"(?:{_TEN_UP}|oh_{ONES})"
MONTH = """(?:
    (?:january|february|april|june|july|august|september|october|november|december)_
    | (?<=^|(?:on|by|of|until|since|from|is|day)_)(?:march|may)_  # which are verbs too
)"""
# Even a number below ten takes figures before one of these.
UNIT = """(?:(?:
    euros | cents | yuan | yen | pounds | degrees | miles | inches | kilos | years_old
    | (?:kilo|centi|milli)?(?:meter|metre|gram|liter|litre)s | (?:kilo|mega|giga|tera)bytes
)_)"""
_START = "(?<![^_])"
_LINK = "(?P<link>to|or|and)_"
_RANGE_LINK = f"(?:to_|or_|(?<=between_(?:a_|point_|{WORD}){{1,5}})and_)"
_RUN = f"(?:(?:a_)?{WORD}(?:(?:(?<={SCALE})and_|point_|oh_)?{WORD})*+)"

RULES = rf"""(?x){_START}(?:
    # Idioms and names
    (?:
        catch_twenty_two | ocean's_(?:eleven|twelve|thirteen) | forty_winks | ten_commandments
        | twelve_apostles | eleventh_hour | sweet_sixteen | times_out_of_ten | ten_foot_pole
        | hang_ten | nineteen_to_the_dozen | twenty_twenty_(?:vision|hindsight)
        | hindsight_is_twenty_twenty | a_million_dollar | like_a_million_[a-z]+
        | (?:my|your|his|her|our|their)_two_cents | (?:big|perfect)_ten | twelfth_night
        | fifteen_minutes_of_fame | six_degrees_of | twenty_questions | fifty_shades
        | a_(?:thousand|million)_(?:(?:and_)?one|miles) | two_cents_worth | five_o'clock_shadow
        | ten_(?:a_penny|gallon_hat|pin) | forty_niners | seventy_sixers
    )_
    # Rough counts: a few hundred, two or three thousand, twenty something
    | (?:(?:few|several|couple|couple_of|half_a)_ | {ONES}or_(?={ONES})){WORD}++
    | {WORD}{{1,4}}(?:something|odd)_
    # The ends of a range may share a scale, so "ten to twenty thousand" need not start at 10.
    | {_BELOW_100}{_RANGE_LINK}{_BELOW_100}hundred_{_RUN}?
    | (?:a_hundred_|{_HUNDREDS})(?:point_{_DIGIT}++)?{_RANGE_LINK}
      (?={_HUNDREDS}(?:point_{_DIGIT}++)?(?:thousand_|{_MILLION_UP}(?:dollars_|{WORD}))){_RUN}
    # Figures would mislead: half past ten, point five percent
    | (?:half|quarter|five|ten|twenty|twenty_five)_past_{WORD} | quarter_to_{WORD}
    | point_{_DIGIT}++

    # seven pm, at three thirty
    | (?P<hour>{_words(VALUES, 1, 12)})(?:
        (?P<minute>{_TWO_FIGURES})?
        (?:(?P<half>[ap])_m_ | (?=[ap]\.?m_|o'clock_|in_the_(?:morning|afternoon|evening)_))
        | (?<={_START}(?:at|by|until|till|around|before|after|it's)_[a-z]+_)
          (?P<minute>{_TWO_FIGURES}){_END}(?!dollars_)
    )
    # nineteen ninety eight, the nineteen eighties, the year two thousand
    | (?P<century>{_words(VALUES, 15, 20)})
      (?:(?P<years>{_TWO_FIGURES}){_END} | (?P<decade>{any_of(DECADES)})_)
    | (?<={_START}(?:year|in|since)_)(?P<millennium>two_thousand_){_END}(?!and_{WORD})
    # june third, the third of june, june three
    | (?<={MONTH}(?:the_)?)(?P<nth>{_NTH}) | (?P<nth>{_NTH})(?=of_{MONTH})
    | (?<={MONTH})(?P<n>{_BELOW_100})(?=$|nineteen_|twenty_|two_thousand_|at_)
    # From tenth on, but not "a tenth" or "a thirty second video"
    | (?<!{_START}(?:an?|one)_)(?!{_words(ORDINALS, 1, 9)}|[a-z]+_second_(?!century_|floor_))
      (?P<nth>{_NTH})

    | (?:(?P<low>{_AMOUNT}){_LINK})?(?P<n>{_AMOUNT})(?P<percent>per_?cent_)
    | (?:(?P<low>{_BELOW_100}){_LINK}(?={_BELOW_100}dollars_))?
      (?P<n>{_AMOUNT})(?P<dollars>dollars?_)
      (?:(?:and_)?(?P<cents>{_BELOW_100})cents?_ | (?P<cents>{_TEN_UP})(?=$|(?:each|for|per|an?)_))?
    | (?P<n>{_AMOUNT})(?={UNIT}|(?:hour|minute)s?_(?:and_)?{_TEN_UP}(?:minute|second)s_)
    | (?P<low>{_BELOW_100})(?P<link>to)_(?P<n>{_BELOW_100}{_MILLION_UP}|{_TEN_UP}){_END}
    # From ten on, but not "a hundred times"
    | (?!(?:{ONES}|zero_){_END}|a_{WORD}{_END}(?!and_{WORD}))
      (?P<n>{_AMOUNT})(?!{_NTH}(?<!second_))

    # Telephone and room numbers, but not counting aloud or stammering
    | (?<={_START}(?:room|flight|extension|number|code|call|dial|route|bus)_)
      (?P<digits>{_DIGIT}{{3,24}}+|{_BELOW_100}{_TWO_FIGURES}){_END}
    | (?!one_two_three_|oh_|{_DIGIT}{{0,7}}three_two_one_|(?P<same>{_DIGIT})(?P=same){{2,5}}{_END})
      (?P<digits>{_DIGIT}{{4,24}}+|{ONES}oh_{ONES}){_END}

    | (?!a_){_RUN}{_NTH}?
)"""
