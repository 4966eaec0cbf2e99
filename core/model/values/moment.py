"""Read the moment that relative dates count from, as the command and the server are given it."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from ...errors import TenshotError

_WITH_ZONE = re.compile(r"(?P<moment>[^\[\]]*)\[(?P<zone>[\w+/-]+)\]")
YEARS = range(1970, 3000)


def parse_moment(written: str) -> datetime:
    """Read ISO 8601, with an offset or a zone in brackets or neither, or a zone's name alone."""
    try:
        if written[:1].isalpha():
            return datetime.now(ZoneInfo(written))
        parts = _WITH_ZONE.fullmatch(written)
        moment = datetime.fromisoformat(parts["moment"] if parts else written)
        if moment.year not in YEARS:
            raise ValueError(moment.year)
        if parts:
            zone = ZoneInfo(parts["zone"])
            return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
        return moment
    except (ValueError, KeyError, OSError) as error:  # an unknown zone is one of the last two
        raise TenshotError(
            f"“now” is {written[:60]!a}; give a moment such as 2027-05-03T17:30+02:00, "
            "or a time zone such as Europe/Berlin."
        ) from error
