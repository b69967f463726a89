"""The exceptions."""


class InputError(ValueError):
    """A mistake in a user's data, file or settings. The message is one line and names the cause."""
