"""The one exception that the command line shows without a traceback."""

from collections.abc import Sequence


class SoccerhaError(Exception):
    """A problem that the user can act on. The message gives the cause and the next step."""

    in_python: str | None = None
    """The message with Python's arguments in place of the command's flags, once it has reached a Python caller."""

    amendments: Sequence[tuple[str, Sequence[str]]] = ()
    """Arguments with which the same command works, each list with a sentence on what it does."""

    @property
    def with_flags(self) -> str:
        """The message as it was raised, for the command line."""
        return super().__str__()

    def __str__(self) -> str:
        return self.in_python or self.with_flags
