"""The time zone in which times are read when a request does not say when it was spoken."""

import os
import re
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from judou.errors import JudouError

# Every Chinese-speaking region keeps this time, while servers and images usually keep UTC.
_CHINA_TIME = timezone(timedelta(hours=8))
_PATH_OR_POSIX_RULE = re.compile(r"/|(?:[A-Za-z]{3,}|<[-+\w]+>)[-+]?[0-9]")


def current_time() -> datetime:
    """Return the present in the zone that the `TZ` variable names, or else in UTC+8."""
    if not (name := os.environ.get("TZ", "").removeprefix(":")):
        return datetime.now(_CHINA_TIME)
    try:
        return datetime.now(ZoneInfo(name))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        # The C library reads these forms, but it would take a mistyped name for UTC.
        if _PATH_OR_POSIX_RULE.match(name):
            return datetime.now().astimezone()
        raise JudouError(f"TZ: {name!r} is not a time zone, such as Asia/Hong_Kong") from None
