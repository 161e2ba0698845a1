"""The one exception that pages and commands show to the user as it is."""


class NewsloomError(ValueError):
    """A problem that the user can mend. The message says what was found and what to do."""
