"""Find whole phrases that the other rules would read only in part. These keep their words.

“The first Monday of March” is here so that it is not taken for next Monday.
"""

from .context import Context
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
    r"|mio|mrd|docenas?|dutzend|\w*(?:hundert|tausend|einhalb)\w*|halb(?:e[snr]?)?|medi[oa]s?|tercios?|\d+[.ºªᵒᵃ]\S?"
    r"|\w{2,}(?:[^\Woae]tel|[^\Wr]av[oa]s?|[eé]sim[oa]s?)(?<!centavos?)",
)
either("tail", "<scale>", "<fraction>", "<foreign_part>")
either("link", "and|of|-|y|con|und a|un|una|ein|eine?", "a")
either("more", "<link>? <figure>", "<link>? <tail>")
either("one_in_many", "one|1 in <figure>")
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
    "<figure> out of <figure>",
    "[one_in_many] <no_noun>",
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

# Dates. Pieces that follow each other, with little between them, are taken for one phrase.


@rule("bare_month", "<month>")
def _bare_month(month: int, context: Context) -> bool | None:
    is_verb = context.words == "may" and not context.follows("of|in|to")
    return None if is_verb or context.precedes(r"\d\d?(?:st|nd|rd|th)?") else True


@rule("bare_year", "<year>")
def _bare_year(year: int, context: Context) -> bool | None:
    """Refuse the sum in “send 2000 tomorrow”."""
    return context.follows("of|in|to|from|through|since|between|year") or None


@rule("bare_nth", "the? <nth>")
def _bare_nth(number: int, context: Context) -> bool | None:
    """Refuse the ordinal in “tomorrow in first class”."""
    return None if context.precedes(r"(?!(?:of|at|in|on|week|month|\w*day)\b)\w+") else True


shape("slashed", r"\d\d?/\d\d?|\d\d?/\d{4}")
either("stretch", "<period>", "<bare_month>", "<bare_year>", "<slashed>", "q|h <digit_or_two>")
either("stretch", "christmas|easter|thanksgiving|halloween day|eve?", "new year|years day|eve?")
either("stretch", "<step>? week|weekend|month|quarter|year|decade|spring|summer|autumn|winter")
either("rough_day", "in <rough_length>", "<rough_length> ago", "the? <step> <length>")
either("piece", "<day>", "<rough_day>", "<stretch>", "<bare_nth>")
either("filler", "the|a|this|that|same|following|coming|fiscal|calendar|early|mid|late|end")
either("filler", "morning|afternoon|evening|night|'|’|s|-|/|(|of|in|on|during|after|before|since")
either("next_piece", "<filler>? <filler>? <filler>? <piece>")
either("pieces", "<piece> <next_piece>? <next_piece>? <next_piece>?")
either("opener", "every|each other?", "following|previous|next|last", "the? <nth> day|days?")
either("opener", "the? end|beginning|start|middle|rest|remainder|half|part of")
either("opener", "the? last? day|days of", "the? first|last <length>")
either("opener", "week starting|beginning|commencing", "<any_weekday> ,? <length> from")
either("opener", "<length> after|before|since", "in <length> from", "<rough_length> <direction>")
either("opener", "more|less than <length> <direction>")
shape("no_hour", r"2[5-9]|[3-9]\d")
either("with_short_year", "<calendar_day> ,? <no_hour>")  # 4 July 85
either("joint", "<to>", ",|and")
keep_words(
    "date",
    "<rough_day>",
    "<opener> <next_piece> <next_piece>? <next_piece>? <next_piece>?",  # the end of next month
    "<piece> <next_piece> <next_piece>? <next_piece>? <next_piece>?",  # Monday of that week
    "<pieces> <joint> <opener>? <filler>? <stretch> <next_piece>?",  # from June to next year
    "<stretch> <joint> <opener>? <filler>? <pieces>",
    "<stretch> <joint> now|date",
    "<stretch> from|between the? <day_number> <joint> the? <day_number>",
    "<any_weekday> ,? <length> from now",
    "in <length> '|’ s? time? on <any_weekday>",
    "<any_weekday> mornings|afternoons|evenings|nights",
    "<piece> after|before next|last",
    "day|eve <period>",  # Labor Day next year
    # A number that may belong to the day
    "<day_number> <step> month",
    "<calendar_day> of|'|’|-|/ <digit_or_two>",
    "[with_short_year] <no_noun>",
    "<period> -|/ <day_number>",
    "[weekday] ,? <day_number> ?|!|.|at",
    "[nth_day] <and> <nth>",
)

# Times

shape("with_seconds", r"\d\d?:\d\d:\d\d")
shape("four_figures", r"(?:[01]\d|2[0-3])[0-5]\d")
shape("zone", r"utc|gmt|[bi]st|ces?t|[ecmp][sd]t|[ecp]t|eastern|central|mountain|pacific")
keep_words(
    "time",
    "<with_seconds> <meridiem>?",
    "<with_seconds> in the <day_part>",
    "<clock> (? <zone>",
    "<any_time> <to> <clock> (? <zone>",
    "<length> after|before <clock>",
    "half <exact>",
    "<four_figures> hours|hrs",  # at 1530 hours
)
