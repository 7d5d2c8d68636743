"""The one exception users are meant to read."""


class GenresparkError(Exception):
    """A problem the user can fix. The message names the thing, the cause and the way out."""
