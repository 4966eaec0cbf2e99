"""Write a user's entity names and value lists into a bot."""

from collections.abc import Callable, Iterator

from ...examples.entities import Annotations, ListedValue, split_role
from ..platforms.entity_fitting import one_line, value_lists
from ..platforms.fitting import unique
from .bot import Bot, quoted


def entity_name(bot: Bot, name: str) -> str:
    """As the platform takes it. One that the file has already stays as it is."""
    if name in bot.entities:
        return name
    rules = bot.entity_rules
    if not rules.has_roles and (entity := split_role(name)[0]) != name:
        bot.warn("The file has no roles, so these lose theirs", name)
        return entity_name(bot, entity)
    fitted = unique(rules.clean_name(one_line(name)) or "entity", rules.name_length, set(), str)
    if fitted != name:
        bot.warn(f"The entity {quoted([name])} is called {quoted([fitted])}, to suit the file.")
    return fitted


def write_values(
    bot: Bot, before: Annotations, now: Annotations, language_of: Callable[[str], str]
) -> Iterator[tuple[str, list[str]]]:
    """Add the new values and synonyms, and yield each with its entity. None is removed."""
    rules, in_file = bot.entity_rules, bot.reading.annotations

    def key_of(form: str) -> str:
        return one_line(form).lower() if rules.lists_ignore_case else one_line(form)

    known: dict[tuple[str, str], tuple[str, set[str]]] = {}  # a value's spelling and its forms
    for entity, value, forms in _listed(bot, in_file):
        known.setdefault((entity, key_of(value)), (value, set()))[1].update(map(key_of, forms))
    for project_name, value, forms in _listed(bot, now):
        entity = entity_name(bot, project_name)
        value, keys = known.setdefault((entity, key_of(value)), (one_line(value), set()))
        new = []
        for form in filter(None, map(one_line, forms if value else ())):
            if key_of(form) in keys:
                continue
            if rules.can_list(form) and rules.can_list(value):
                keys.add(key_of(form))
                new.append(form)
            else:
                bot.warn(f"Left out, as {rules.listing}", form)
        listed = ListedValue(entity, value, tuple(form for form in new if form != value))
        if new and bot.add_value(listed, language_of(" ".join(forms))):
            yield entity, new
        elif new:
            bot.warn("The file has no list to take these values", *new)
    kept = forms_in(now)
    if gone := sorted(form for entity, form in forms_in(before) if (entity, form) not in kept):
        bot.warn("The values that you removed stay in the file", *gone)
    if added := set(now.patterns) - set(in_file.patterns):
        entities = sorted(entity for entity, _ in added)
        bot.warn("Enter the new patterns of these entities on the platform", *entities)
    if removed := set(before.patterns) - set(now.patterns):
        entities = sorted(entity for entity, _ in removed)
        bot.warn("The patterns that you removed stay in the file", *entities)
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
