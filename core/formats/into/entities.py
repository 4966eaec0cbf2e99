"""Write a user's entity names and value lists into a bot."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ...examples.entities import Annotations, ListedValue
from ..platforms.entity_fitting import one_line, value_lists
from ..platforms.fitting import unique
from .bot import Bot, quoted


def entity_name(bot: Bot, name: str) -> str:
    """As the platform takes it. One that the file has already stays as it is."""
    if name in bot.entities:
        return name
    rules = bot.entity_rules
    fitted = unique(rules.clean_name(one_line(name)) or "entity", rules.name_length, set(), str)
    if fitted != name:
        bot.warn(f"The entity {quoted([name])} is called {quoted([fitted])}, to suit the file.")
    return fitted


def write_values(
    bot: Bot, before: Annotations, now: Annotations, language_of: Callable[[str], str]
) -> Iterator[tuple[str, list[str]]]:
    """Adds the new values and synonyms, and yields each with its entity. It removes none."""
    in_file, known = bot.reading.annotations, defaultdict(set)
    for entity, value, forms in _listed(bot, in_file):
        known[entity, value].update(forms)
    for own_name, value, forms in _listed(bot, now):
        entity = entity_name(bot, own_name)
        if new := [form for form in forms if form not in known[entity, value]]:
            listed = ListedValue(entity, value, tuple(form for form in new if form != value))
            if bot.add_value(listed, language_of(" ".join(forms))):
                yield entity, new
            else:
                bot.warn("The file has no list to take these values", *new)
    kept = forms_in(now)
    if gone := sorted(form for entity, form in forms_in(before) if (entity, form) not in kept):
        bot.warn("The values that you removed stay in the file", *gone)
    if patterns := [one.entity for one in now.patterns if one not in in_file.patterns]:
        bot.warn("Enter the new patterns of these entities on the platform", *patterns)
    if patterns := [one.entity for one in before.patterns if one not in now.patterns]:
        bot.warn("The patterns that you removed stay in the file", *patterns)
    if kinds := [kind for kind in now.built_in if kind not in in_file.built_in]:
        bot.warn("Turn on these built-in entities on the platform", *kinds)


def forms_in(annotations: Annotations) -> set[tuple[str, str]]:
    """Each listed value and synonym, after its entity."""
    return {(e, form) for e, value, others in annotations.values for form in (value, *others)}


def _listed(bot: Bot, annotations: Annotations) -> Iterator[tuple[str, str, list[str]]]:
    if bot.spans_hold_values:
        annotations = annotations._replace(marked=())
    for entity, values in value_lists(annotations).items():
        yield from ((entity, value, forms) for value, forms in values.items())
