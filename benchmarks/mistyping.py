"""Make mistyped copies of test messages. The kinds of mistake are not those that training makes."""

from random import Random
from string import ascii_lowercase

from core import Example

SHARE = 0.3  # of the words of four letters or more, and at least one
SOUNDS = [
    *[("tion", "shun"), ("ph", "f"), ("ck", "k"), ("qu", "kw"), ("wh", "w"), ("ee", "ea")],
    *[("ea", "ee"), ("ou", "ow"), ("ai", "ay"), ("ce", "se"), ("ca", "ka"), ("co", "ko")],
    *[("er", "ar"), ("en", "an"), ("or", "er"), ("le", "el"), ("y", "i"), ("i", "e"), ("s", "z")],
]


def mistyped(examples: list[Example]) -> list[Example]:
    random = Random(0)
    return [Example(_mistype(text, random), intent) for text, intent in examples]


def _mistype(text: str, random: Random) -> str:
    words = [f"{word} " for word in text.lower().split()]
    long = [n for n, word in enumerate(words) if len(word) > 4 and word.strip().isalpha()]
    for position in random.sample(long, min(len(long), max(1, round(SHARE * len(long))))):
        word = words[position]
        at = random.randrange(1, len(word) - 1)
        respelled = [word.replace(old, new, 1) for old, new in SOUNDS if old in word] or [word]
        mistakes = [
            random.choice(respelled),  # spelled by ear
            word[:at] + random.choice(ascii_lowercase) + word[at + 1 :],  # any wrong letter
            word[:at] + " " + word[at:],  # split in two
            word.strip(),  # run into the next
            word[0] + "".join(letter for letter in word[1:] if letter not in "aeiou"),
        ]
        [words[position]] = random.choices(mistakes, weights=[3, 3, 1, 1, 1])
    return "".join(words).strip()
