"""The one exception that pages and commands show to the user as it is."""


class NewsloomError(ValueError):
    """A problem that the user can mend. The message says what was found and what to do.

    `hint` is what to type at the command line, such as "--encoding NAME". The command line shows
    it. Pages have controls of their own, and show the message alone.
    """

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


def check_choice(name: str, value: object, *choices: str) -> None:
    if value not in choices:
        raise NewsloomError(f"{name} is {value!r}. Choose one of: {', '.join(choices)}.")


def check_count(count: int | None, noun: str) -> None:
    """For the length of a list that was asked for. None is its default."""
    if count is not None and count < 1:
        raise NewsloomError(f"Ask for 1 {noun} or more, not {count}.")
