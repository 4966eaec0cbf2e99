"""When a bot should ask “Did you mean…?” rather than guess."""

from .prediction import Prediction, is_answered

MIN_SECOND_CONFIDENCE = 0.15
# Doubt between two intents lowers a message's trust, so a question needs less than an answer.
SHARE_OF_STRICTNESS = 0.75


def close_intents(prediction: Prediction) -> list[str]:
    """The two intents between which the model is torn, or none."""
    first, second = prediction.ranking[:2]
    is_on_topic = is_answered(prediction.trust, SHARE_OF_STRICTNESS * prediction.strictness)
    is_torn = second.confidence >= MIN_SECOND_CONFIDENCE and not prediction.also
    return [first.intent, second.intent] if is_on_topic and is_torn else []
