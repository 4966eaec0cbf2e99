"""Take real messages from a file or from Python, with stand-ins for their private details."""

from collections.abc import Iterable, Mapping
from os import PathLike

from ..examples.log import Log, tally, without_details
from .files import read_file

Messages = str | PathLike[str] | Iterable[str]


def log_of(source: Messages, keep_details: bool) -> Log:
    if isinstance(source, str | PathLike):
        source = read_file(source, labelled=False).log
    log = dict(source) if isinstance(source, Mapping) else tally(source)
    return log if keep_details else without_details(log)
