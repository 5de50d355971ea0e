"""Text to features, with the spans that evidence points back to."""

from nbcore.features.tokens import words_of

__all__ = ["words_of"]
