"""Errors that a user can act on. The command line prints them as one line."""

import logging


class SumcompError(Exception):
    """Bad input, a bad option or a damaged file; the message names the cause."""


class BudgetError(SumcompError):
    """No faithful output fits the budget."""

    def __init__(self, limit: int, smallest: int, unit: str) -> None:
        super().__init__(limit, smallest, unit)
        self.limit, self.smallest, self.unit = limit, smallest, unit

    def __str__(self) -> str:
        return (
            f"no faithful output fits a budget of {self.limit} {self.unit}; "
            f"the smallest budget that works is {self.smallest} {self.unit}"
        )


def notify(message: str) -> None:
    """Tell the user something that is not a failure. It goes to stderr unless logging is set up."""
    logging.getLogger("sumcomp").warning(message)
