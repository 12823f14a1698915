"""The error that users are meant to read."""


class HandcueError(Exception):
    """Bad input or a missing resource. The message is one line that names the thing and the cause."""
