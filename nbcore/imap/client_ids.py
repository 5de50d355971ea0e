"""Build settings: whoever distributes Hamlight registers it, and fills these in before building.

docs/connecting.md has the steps. Never put another program's id here.
"""

MICROSOFT_CLIENT_ID = ""
GOOGLE_CLIENT_ID = ""
GOOGLE_CLIENT_SECRET = ""  # Google wants one even from a desktop program, which cannot hide it
