"""The one exception that users see."""


class CalltideError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
