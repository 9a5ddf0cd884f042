"""Expand a calendar with recurring-ical-events, and write the events.

Usage: expand_peer.py FILE FIRST-YEAR LAST-YEAR OUTPUT
"""

import sys
from pathlib import Path

import icalendar
import recurring_ical_events

calendar = icalendar.Calendar.from_ical(Path(sys.argv[1]).read_bytes())
events = recurring_ical_events.of(calendar).between(int(sys.argv[2]), int(sys.argv[3]) + 1)
Path(sys.argv[4]).write_bytes(b"".join(event.to_ical() for event in events))
