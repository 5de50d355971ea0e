"""The models' arithmetic, and nothing else."""

from nbcore.models.verdicts import posterior

__all__ = ["posterior"]
