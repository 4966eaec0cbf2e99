"""List the English verbs that requests are made with, and inflect them. The lists are model-written."""

# The user or the bot may be their subject: “cancel my order”, “I want to cancel my order”.
SHARED_ACTIONS = frozenset(
    """activate add adjust amend arrange block book buy cancel change check claim clear close confirm
    convert correct create deactivate decrease delay delete deposit disable dispute downgrade edit
    enable end erase exchange extend freeze increase install link lock lower modify move mute
    open order pause pay place postpone purchase raise rate reactivate rebook recover redeem reduce
    register reinstall remove rename renew reorder replace report request reschedule reserve reset
    restart restore resume return revert save schedule set skip start stop submit subscribe suspend
    swap switch terminate top track transfer turn unblock unfreeze uninstall unlock unmute
    unsubscribe update upgrade verify withdraw""".split()
)
# “I want to buy a hat” does not ask the bot to buy one.
USER_ACTIONS = frozenset(
    """buy claim deposit order pay purchase rate report request return submit subscribe top
    withdraw""".split()
)
# What the bot can be told to do. Not “speak” or “hear”: “can you hear me” asks for no action.
COMMANDS = SHARED_ACTIONS | frozenset(
    """alert apply assign bring brew brighten calculate call charge clean compare compose connect
    contact count define deliver describe dial dim display divide download draft drop email explain
    fetch fill find fix flip forward generate get give guide help hold include inform insert invite
    issue keep launch leave list load locate log look mail make mark message multiply notify offer park
    pick play post prepare print process provide pull put queue read recommend record refill refund
    reimburse remind repair repeat replay reply reroute resend reverse review roll run scan scrap
    search select send share ship show shuffle shut sign silence snooze sort spell suggest sync take
    teach tell text throw translate tweet undo upload use vacuum wake wipe wire write""".split()
)
# Seldom a noun, so that “refund status” and “order history” are not taken for commands.
ONLY_VERBS = frozenset(
    """accept activate add adjust allow amend appear apply arrange arrive be begin brighten bring buy
    calculate cancel come compose confirm convert create deactivate define delete deliver describe
    dim disable do enable erase expire explain fetch find get give go happen have include inform
    know locate make mean modify need notify owe play provide put read receive recommend reduce
    remind remove rename renew replace reschedule see sell send spend suggest take tell translate
    turn unblock unlock verify wake""".split()
)
VERBS = (
    COMMANDS
    | ONLY_VERBS
    | frozenset("cost fail land last like live rain reach snow stay want work".split())
)
# Every verb above whose past is not spelled by the rule in `past`.
PAST = dict(
    pair.split(":")
    for pair in """be:was begin:began bring:brought buy:bought come:came cost:cost do:did find:found
    freeze:froze get:got give:gave go:went have:had hold:held keep:kept know:knew leave:left make:made
    mean:meant pay:paid put:put read:read reset:reset run:ran see:saw sell:sold send:sent set:set
    shut:shut spend:spent take:took teach:taught tell:told throw:threw wake:woke write:wrote
    withdraw:withdrew cancel:cancelled ship:shipped stop:stopped drop:dropped skip:skipped
    swap:swapped top:topped transfer:transferred submit:submitted log:logged dim:dimmed
    flip:flipped scan:scanned scrap:scrapped resend:resent undo:undid unfreeze:unfroze""".split()
)
PARTICIPLES = frozenset(
    """been gone done given taken sent paid made set due open ready left lost stolen frozen sold
    still not going gonna available""".split()
)


def third_person(verb: str) -> str:
    """Return the form that follows “it”, for one of `VERBS`."""
    if irregular := {"be": "is", "have": "has"}.get(verb):
        return irregular
    if _ends_in_consonant_y(verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "ch", "sh", "o")) else "s")


def past(verb: str) -> str:
    """Return the simple past of one of `VERBS`."""
    if verb in PAST:
        return PAST[verb]
    return verb[:-1] + "ied" if _ends_in_consonant_y(verb) else verb.removesuffix("e") + "ed"


def _ends_in_consonant_y(verb: str) -> bool:
    return verb[-1] == "y" and verb[-2] not in "aeiou"
