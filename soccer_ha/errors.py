"""The one exception that the command line shows without a traceback."""


class SoccerhaError(Exception):
    """A problem that the user can act on. The message gives the cause and the next step."""
