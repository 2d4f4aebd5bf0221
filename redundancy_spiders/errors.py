"""The one exception that is shown to a user without a traceback."""


class UserError(Exception):
    """A fault in what the user gave. The message is one line: the cause, then what to try."""
