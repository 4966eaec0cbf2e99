"""Phrases that the other rules read only in part. They are found whole, and keep their words.

“The first Monday of March” is here so that it is not taken for next Monday.
"""

from .grammar import either, keep_words, rule, shape, terminal

# Numbers

terminal("spelled", lambda token: (token.is_spelled_out and token.digits.isdigit()) or None)
terminal(
    "spelled_nth",
    lambda token: (token.is_spelled_out and token.digits[-2:] in ("rd", "th")) or None,
)
shape("part_of_one", r"\d+(?:rds|ths)|\d+/\d+|half|halves|quarters?|[¼¾⅓⅔]|\w+illionths?")
rule("fraction", "<part_of_one>")(lambda _, context: not context.precedes("past|to|after") or None)
shape(
    "foreign_part",  # a scale or a fraction in another language
    r"(?:mill?[ij][oóa][nrm]|mill[oó]n|milh|[bt]r?ill[oó]n|billionen|тыс|мил|млн|[百千万亿])\S*"
    r"|mio|mrd|docenas?|dutzend|halb(?:e[snr]?)?|medi[oa]s?|tercios?|\d+[.ºªᵒᵃ]\S?"
    r"|\w{2,}(?:[^\Woae]tel|[^\Wr]av[oa]s?|[eé]sim[oa]s?)(?<!centavos?)",
)
either("tail", "<scale>", "<fraction>", "<foreign_part>")
either("link", "and|of|-|y|con|und a|un|una|ein|eine?", "a")
either("more", "<link>? <figure>", "<link>? <tail>")
keep_words(
    "number",
    "minus|-? <figure> <more>? <link>? <tail> <more>? <more>? <more>? <more>?",  # 2 and 3/4
    "a? <tail> <link>? <tail> <more>? <more>?",  # a quarter of a million
    "<foreign_part> <more> <more>?",
    "few|several|couple|many of? <scale>",
    "<signed> ^|over|sobre|con +|-? -? <signed>",
    "<spelled> and? one? -? <spelled_nth>",  # one eighth
    "<spelled> -? <spelled> <spelled>? <spelled>?",  # nineteen ninety
    "double|triple <spelled>",
    "<digit_or_two> -|– <digit_or_two>",
    "<spaced>",
)
keep_words("ordinal", "<nth> to|from? the? last")

# Amounts

either("with_bare_cents", "<money> and|con|y? <digit_or_two>")  # thirteen dollars forty
keep_words(
    "amount",
    "[with_bare_cents] <no_noun>",
    "<prefix> <number>",
    "<prefix>? <number> de? <suffix>",
    "<prefix>? <one_point> <tail>? <suffix>",
    "<prefix> <one_point> <tail>?",
    "<prefix> <one_comma> <tail>?",
    "<fraction> of? <money>",
    "<money> <link>? <tail>",  # 75 USD million
    "c|hk|nz|au <money>",
    "<prefix> <sum> -|– <sum>",
    "<sum> -|– <sum> <suffix>",
    "<prefix>? <figure> to|or <figure> <scale> <suffix>?",  # 2 to 3 million
)

# Durations

either(
    "rough_length",
    "<count> <to> <length>",
    "<count> or <length>",
    "<length> or <count> <unit>?",
    "<length> and a quarter",
    "<number> business|working <unit>",
    "<figure>? and? a? <figure>? <fraction> of? a|an? <unit>",
    "a? few|couple|several of? <unit>",
)
either("with_bare_minutes", "<figure> h|hr|hour|hours <digit_or_two>", "an hour <digit_or_two>")
keep_words("duration", "<rough_length>", "[with_bare_minutes] <no_noun>")
keep_words("duration", "every|each <length>", "<length> later|earlier")

# Dates

shape("slashed", r"\d\d?/\d\d?")
either("holiday", "christmas|easter|thanksgiving|halloween day|eve?", "new year|years day|eve?")
either("when", "<day>", "<period>", "the? same|following|previous week|month|year")
either("whole", "<when>", "<nth_day>", "<holiday>")
either("whole", "the? <month>", "the? <year>", "the week|month|year")
either("part", "<any_weekday>", "<unit>", "<length>", "weekend|half|quarter")
keep_words(
    "date",
    # Days that recur
    "every|each other? <when>",
    "<any_weekday> mornings|afternoons|evenings|nights",
    # A part of a longer time
    "the? end|beginning|start|middle|rest|week|weekend|half|quarter of <whole>",
    "the? <nth> <part> <day_part>? of|in <whole>",
    "the? last <part> of|in <whole>",
    "<when> of|in|on? <when>",
    "<when> of|in the? <month>",
    "<when> of|in <year>",
    "<when> '|’ s <nth>? last? <part>",
    "<holiday> <period>",
    "<period> -|/ <day_number>",
    "<day_number> <step> month",
    # A day with a number that may belong to it
    "<calendar_day> of|'|’|-|/ <digit_or_two>",
    "<calendar_day> <nth>",
    "[nth_day] <and> <nth>",
    "<any_weekday> ,? <slashed>",
    "<any_weekday> <nth>",
    "[weekday] <day_number> ?|!|.|at",
    # Days that count from another
    "the? following|previous <weekday>",
    "<when> after|before <when>",
    "<part> after|before <holiday> on? <weekday>?",
    "<part> after|before next|last",
    "<any_weekday> week",
    "<weekday> ,? <length> from <when>",
    "<weekday> ,? <length> from now",
    "in <length> since|after|before|from <whole>",
    "in <rough_length>",
    "<rough_length> ago",
    "<rough_length> <direction> <when>",
    "more|less than <length> <direction> <when>",
    # Ranges whose ends are unclear
    "the? <step> <length>",
    "week starting|beginning|commencing <when>",
    "<whole> <to> <period>",
    "<period> <to> <whole>",
    "<period> <to> now",
    "between <period> and now|today?",
    "<period> from|between the? <day_number> <to> the? <nth>",
)

# Times

shape("with_seconds", r"\d\d?:\d\d:\d\d")
shape("zone", r"utc|gmt|[bi]st|ces?t|[ecmp][sd]t|[ecp]t|eastern|central|mountain|pacific")
keep_words(
    "time",
    "<with_seconds> <meridiem>?",
    "<with_seconds> in the <day_part>",
    "<clock> (? <zone>",
    "<any_time> <to> <clock> (? <zone>",
    "<length> after|before <clock>",
    "half <exact>",
)
