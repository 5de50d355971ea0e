"""Holds the folders app, resources and docs once Hamlight is installed. The library is `nbcore`."""

from pathlib import Path

_HERE = Path(__file__).parent

if not (_HERE / "app").is_dir():  # an editable install leaves them in the checkout
    __path__ = [str(_HERE.parent)]
