"""Measures Python callables against correctly rounded results. All judging is done by the lastbit program."""

from ._check import BudgetError, check, measure
from ._program import Error
from ._report import Example, Finding, Report, Result, load

__all__ = ["BudgetError", "Error", "Example", "Finding", "Report", "Result", "check", "load", "measure"]
