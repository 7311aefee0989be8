"""Errors whose messages are written for users."""

from pydantic import ValidationError

_MOST_DESCRIBED = 5


class JudouError(Exception):
    """Something that the user can put right."""


class BundleError(JudouError):
    """A bundle is missing, corrupt or too new."""


class DeviceError(JudouError):
    """The chosen device cannot run the models."""


class OntologyError(JudouError):
    """An ontology cannot be read, or does not fit its domain."""


class UnknownDomainError(JudouError):
    def __init__(self, domain: str, known: list[str]) -> None:
        super().__init__(f"unknown domain {domain!r}; the known ones are: {', '.join(known)}")
        self.known = known


class UnknownSlotError(JudouError):
    def __init__(self, field: str, slot: str, known: list[str]) -> None:
        super().__init__(
            f"{field}: unknown slot {slot[:40]!r}; the known ones are: {', '.join(known)}"
        )


def describe(error: ValidationError) -> str:
    """Name each invalid field and what is wrong with it, without repeating the input."""
    errors = error.errors(include_input=False, include_url=False)
    return "; ".join(
        f"{'.'.join(map(str, each['loc']))}: {each['msg']}".removeprefix(": ")
        for each in errors[:_MOST_DESCRIBED]
    )
