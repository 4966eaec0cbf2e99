"""Rephrase a request as a statement, a question or a complaint, or tersely or politely."""

from random import Random

import regex

from ..text.words import Word, join_words, split_words
from .operations import Sentence
from .request_parsing import Kind, Parse, parse_request

MAX_TERSE_WORDS = 7
# The templates for each kind of request, by tone; “{}” is the request's content. They are
# model-written, and hold no negation or number.
TEMPLATES: dict[Kind, dict[str, list[str]]] = {
    "command": {
        "statement": ["I need you to {}", "I'd like you to {}", "go ahead and {}"],
        "question": ["could you {}?", "are you able to {}?", "any chance you could {}?"],
        "polite": ["it would be great if you could {}", "I'd appreciate it if you could {}"],
        "complaint": ["I'm still waiting for you to {}", "I keep asking you to {}"],
        "terse": ["{}"],
    },
    "wish": {
        "statement": ["I'm looking to {}", "I'd like to {}", "I need to {}", "I'm hoping to {}"],
        "question": ["can you help me {}?", "is there a way to {}?", "could I {}?"],
        "polite": ["I was hoping I could {}", "I'd be grateful if you could help me {}"],
        "complaint": ["all I want is to {}", "I still need to {}"],
    },
    "permission": {
        "statement": ["I'd like to know if I can {}", "let me know whether I can {}"],
        "question": ["is it possible to {}?", "am I able to {}?", "is there any way to {}?"],
        "polite": ["would it be possible for me to {}?", "I was wondering if I could {}"],
        "complaint": ["I'm still waiting to hear if I can {}"],
        "terse": ["possible to {}?"],
    },
    "method": {
        "statement": ["I need to know how to {}", "explain how I can {}", "show me how to {}"],
        "question": [
            "what's the way to {}?",
            "what are the steps to {}?",
            "what should I do to {}?",
        ],
        "polite": ["could you walk me through how to {}?", "I'd love some advice on how to {}"],
        "complaint": ["I'm struggling to work out how to {}"],
        "terse": ["how to {}?"],
    },
    "thing": {
        "statement": ["I'd like {}", "I need {}", "I could do with {}"],
        "question": ["can I get {}?", "could I have {}?", "is it possible to get {}?"],
        "polite": ["I was hoping to get {}", "would it be possible to have {}?"],
        "complaint": ["all I want is {}", "I still need {}"],
        "terse": ["{} please"],
    },
    "search": {
        "statement": ["I'm looking for {}", "I'm trying to find {}", "help me find {}"],
        "question": ["where can I find {}?", "can you search for {}?"],
        "polite": ["I'd be grateful if you could find {}"],
        "complaint": ["I've been hunting everywhere for {}"],
    },
    "view": {
        "statement": ["I'd like to see {}", "bring up {}", "I want to look at {}"],
        "question": ["can I have a look at {}?", "could you pull up {}?"],
        "polite": ["would you mind showing me {}?"],
        "complaint": ["I'm still waiting to see {}"],
        "terse": ["{} please"],
    },
    "fact": {
        "statement": ["I'd like to know {}", "tell me {}", "I'm trying to find out {}"],
        "question": ["do you know {}?", "can you look up {}?", "could you give me {}?"],
        "polite": ["would you mind telling me {}?", "I'd be grateful if you could tell me {}"],
        "complaint": ["I'm still waiting for someone to tell me {}"],
        "terse": ["{}?"],
    },
    "question": {
        "statement": ["I'd like to know {}", "let me know {}", "I'm trying to find out {}"],
        "question": ["can you tell me {}?", "any idea {}?", "do you know {}?"],
        "polite": ["would you mind telling me {}?", "I was wondering {}"],
        "complaint": ["I'm still waiting to hear {}", "I wish someone would tell me {}"],
    },
    "trouble": {
        "statement": ["it looks like {}", "I'm getting in touch because {}"],
        "question": ["what should I do if {}?", "{}, can you help?"],
        "polite": ["I'm afraid {}", "{}, could you look into it?"],
        "complaint": ["I'm annoyed that {}", "it's frustrating that {}"],
    },
}
_SENTENCES = regex.compile(r"(?<=\w{3}[.!?]+) (?=\w)")
_CLUMSY = regex.compile(r"(?:you know|any idea|someone).* your?\b|looking to look|(help) .*\1")
_ARTICLE = regex.compile(r"\b(?:the|my|an?) (?!few|little|lot|bit)", regex.IGNORECASE)


def rephrase(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Parse one of the text's sentences, and put its content into another template."""
    if not sentence.is_english:
        return sentence.words
    parts = _SENTENCES.split(join_words(sentence.words))
    choices = [
        (index, request)
        for index, part in enumerate(parts)
        for request in parse_request(part.rstrip(" .!?"))
    ]
    if not choices:
        return sentence.words
    index, request = random.choice(choices)
    if _CLUMSY.search(rephrased := _fill_template(request, random)):
        return sentence.words
    parts[index] = _in_style_of(parts[index], rephrased)
    words = split_words(" ".join(parts))
    return words if sentence.is_preserved_in(words) else sentence.words


def _fill_template(request: Parse, random: Random) -> str:
    templates, content = TEMPLATES[request.kind], request.content
    is_short = content.count(" ") < MAX_TERSE_WORDS
    tone = random.choice([tone for tone in templates if is_short or tone != "terse"])
    if not regex.match(r"I\b|\w+[A-Z]", content):  # “I” and “PIN” keep their capitals
        content = content[0].lower() + content[1:]
    if tone == "terse" and request.kind in ("command", "fact", "view"):
        content = _ARTICLE.sub("", content)
    return random.choice(templates[tone]).format(content)


def _in_style_of(source: str, text: str) -> str:
    """Return the text with the capitals and closing punctuation that the source's writer uses."""
    if source.isupper():
        text = text.upper()
    elif source[0].isupper():
        text = text[0].upper() + text[1:]
    elif source.islower():
        text = text.lower()
    if source[-1] in ".!?":
        return text if text.endswith("?") else text + "."
    return text if source[0].isupper() else text.removesuffix("?")
