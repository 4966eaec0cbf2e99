"""Get a worker ready: download an encoder, find the device and warm up."""

# Before any job runs, as two threads that import parts of SciPy at once may see it half done.
import sklearn.manifold  # noqa: F401

from ...encoder.device import choose_device
from ...encoder.download import fetch_encoder
from ...errors import TenshotError
from ...progress import Report
from ...recipe import Recipe
from ...text.language import are_multilingual
from ..results import Hardware
from .loaded import loaded_encoder


def download(report: Report, device: str, encoder: str) -> None:
    fetch_encoder(encoder, report)


def hardware(report: Report, device: str) -> Hardware:
    try:
        chosen = choose_device(device)
    except TenshotError as error:  # an answer and not a failure, or the page would ask again
        return Hardware(None, str(error))
    return Hardware(chosen.label, chosen.advice)


def warm_up(report: Report, device: str, recipe: Recipe) -> None:
    """Load, in the order that the pages need them, what would make the first visit wait."""
    loaded_encoder(recipe, device).encode(["open the encoder"])
    are_multilingual(["load the detector"])
