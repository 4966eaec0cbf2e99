"""Put emoji into words. An encoder has no token for them, and would read them all alike."""

import unicodedata

import regex

# Unicode's names mislead for these: “thumbs up” and “thumbs down” differ in one small word.
REACTIONS = {
    emoji: meaning
    for meaning, group in {
        "yes, ok": "👍👌✅✔☑✓🆗💯🤝🤙⭕🟢🫡",
        "no": "👎❌✖✗✘❎🚫⛔🙅🛑🔴",
        "thank you": "🙏🙇",
        "hello": "👋🙋",
        "I am happy": "🙂😊😀😃😄😁☺😌😇🤗😎😉😺",
        "I love it": "❤♥😍🥰😘💕💖💗💙💚💛💜🧡🤩🫶",
        "wonderful, well done": "🎉🥳👏🙌🔥⭐🌟✨💪",
        "haha, that is funny": "😂🤣😆😅😜😝😛🤪",
        "I am angry": "😡😠🤬😤👿💢🖕",
        "I am annoyed": "😒🙄😑😐🤦🤮🤢💩",
        "I am sad": "😢😭😞😔☹🙁😟😥😩😫💔🥺😣😖",
        "I am confused": "🤔😕❓❔🤨🤷🧐",
        "I am shocked": "😮😯😲😳😱😨🤯",
    }.items()
    for emoji in group
}
# With any skin tone, and whatever is joined to it.
_EMOJI = regex.compile(r"(?=[\p{Extended_Pictographic}✓✗✘])(?![©®™‼⁉ℹ↔-↪])\X")


def emoji_as_words(text: str) -> str:
    """Replace each emoji with its meaning, once. A reaction beside words only sets the tone, and goes."""
    if text.isascii() or not _EMOJI.search(text):
        return text
    has_words = any(map(str.isalnum, _EMOJI.sub("", text)))
    seen: set[str] = set()

    def meaning(found: regex.Match[str]) -> str:
        first = found[0][0]
        words = REACTIONS.get(first) or unicodedata.name(first, "").lower()
        is_dropped = words in seen or (has_words and first in REACTIONS)
        seen.add(words)
        return " " if is_dropped else f" {words} "

    return str(_EMOJI.sub(meaning, text))
