"""Figures that hold only for the models that they were measured on."""


class Measured:
    """`dataclasses.replace` hands every field on to an edited model, and so these must be asked."""

    def is_of(self, subject: object) -> bool:
        """It belongs to the first that it is given to, and to any that equals that one."""
        return bool(vars(self).setdefault("_subject", subject) == subject)
