"""Scoring a model on rows that it has not seen, and choosing k that way."""

from knnlab.validation.choice import KSearch, choose_k
from knnlab.validation.crossval import CrossValidation, cross_validate

__all__ = ["CrossValidation", "KSearch", "choose_k", "cross_validate"]
