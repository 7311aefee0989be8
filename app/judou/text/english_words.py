"""The small words that tell English speech from names and acronyms in Latin letters."""

_WORDS = """
a about after again all also am an and any are aren't as at back be because been before but by bye
can can't come could did didn't do does doesn't don't for from get go going good goodbye got had has
have he he's hello her here him his how i i'd i'll i'm i've if in into is isn't it it's just know
let let's like me more morning much my need never no not now of on or our out please really right
said say see she she's should so some sorry sure than thank thanks that that's the their them then
there there's these they they're think this those to today too up very want was we we'll we're well
were what what's when where which who why will with won't would yeah yes you you're your
"""

EVERYDAY_WORDS = frozenset(_WORDS.split())
"""Hardly any English sentence lacks all of these."""
