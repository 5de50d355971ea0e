"""How the user likes messages shown. The list's reader and Teach's share these."""

from ..preferences import Preference

HIGHLIGHTS = Preference("reader/highlights", True)
VERDICT_PANE = Preference("reader/verdict", True)
ZOOM = Preference("reader/zoom", 100)  # per cent
