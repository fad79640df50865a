"""Parsing and formatting a tournament's start time, in the machine's time zone."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Final

from goldtower_engine.text import normalize_keyword

_UNITS: Final = {"d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
_DATE_AND_TIME: Final = re.compile(
    r"""
    (?: (?P<year>\d{4}) [-/年] (?P<month>\d\d?) [-/月] (?P<day>\d\d?) (?:日\ ?|,?\ |t) )?
    (?P<japanese_period>午前|午後)?
    (?P<hour>\d\d?)
    (?: :(?P<minute>\d\d) (?: :(?P<second>\d\d) (?:\.\d+)? )?
      | 時 (?: (?P<japanese_minute>\d\d?)分 | (?P<half_hour>半) )?
      | (?=\ ?[ap]\.?m) )
    (?: \ ?(?P<period>[ap])\.?m\.? )?
    (?P<zone>.*)
    """,
    re.VERBOSE,
)
_OFFSET: Final = re.compile(r"(?:utc|gmt)?([+-])(\d\d?)(?::?([0-5]\d))?")
_MIN_OFFSET: Final = timedelta(hours=-12)
_MAX_OFFSET: Final = timedelta(hours=14)


def parse_start_time(user_input: str, now: datetime) -> datetime:
    """Parse "+1h30m", or a time of day with an optional date and zone.

    Raises `ValueError` for anything else, and for a time that the local clocks skip.
    """
    text = normalize_keyword(user_input)
    try:
        if re.fullmatch(r"\+?( ?\d+ ?[dhms])+", text):
            spans = re.findall(r"(\d+) ?(\w)", text)
            return now + sum((timedelta(**{_UNITS[u]: int(n)}) for n, u in spans), timedelta())
        if parts := _DATE_AND_TIME.fullmatch(text):
            return _build_datetime(parts, now)
    except OverflowError:
        pass
    raise ValueError(user_input)


def format_local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"


def _build_datetime(parts: re.Match[str], now: datetime) -> datetime:
    time_of_day, zone_name = _parse_time_of_day(parts), parts["zone"].strip()
    zone = _parse_offset(parts)
    if parts["year"]:
        day = date(int(parts["year"]), int(parts["month"]), int(parts["day"]))
    else:
        day = now.astimezone(zone).date()
        day += timedelta(days=datetime.combine(day, time_of_day, zone).astimezone() <= now)
    parsed_time = datetime.combine(day, time_of_day, zone)
    if zone:
        return parsed_time.astimezone()
    for fold in (0, 1):  # The zone name disambiguates the hour that repeats when DST ends.
        local = parsed_time.replace(fold=fold).astimezone()
        if local.replace(tzinfo=None) == parsed_time and zone_name in ("", f"{local:%Z}".lower()):
            return local
    raise ValueError(f"the local zone has no time {parsed_time} {zone_name}")


def _parse_time_of_day(parts: re.Match[str]) -> time:
    hour = int(parts["hour"])
    minute = int(parts["minute"] or parts["japanese_minute"] or (30 if parts["half_hour"] else 0))
    if period := parts["period"]:
        if not 1 <= hour <= 12 or parts["japanese_period"]:
            raise ValueError(f"hour {hour} is not on a 12-hour clock")
        hour = hour % 12 + (12 if period == "p" else 0)
    elif period := parts["japanese_period"]:
        if hour > 11:  # 午前12時 and 午後12時 each mean noon to some and midnight to others.
            raise ValueError(f"hour {hour} is ambiguous after {period}")
        hour += 12 if period == "午後" else 0
    return time(hour, minute, int(parts["second"] or 0))


def _parse_offset(parts: re.Match[str]) -> tzinfo | None:
    """Return the zone, or None if there is no offset: any other name must be the local zone's."""
    text = parts["zone"].strip()
    if text in ("z", "utc", "gmt"):
        return UTC
    if not (offset_match := _OFFSET.fullmatch(text)):
        return None
    sign, hours, minutes = offset_match[1], int(offset_match[2]), int(offset_match[3] or 0)
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if sign == "-" else 1)
    # "9:00-11:00" is a range. As an offset it needs ISO 8601's "T", a space, or the "UTC" prefix.
    is_range = parts["zone"].startswith("-") and not re.search(r"\dt\d", parts.string)
    if is_range or not _MIN_OFFSET <= offset <= _MAX_OFFSET:
        raise ValueError(f"{text} is not a UTC offset")
    return timezone(offset)
