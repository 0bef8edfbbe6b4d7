"""Faults that a user can mend. Any other exception is a bug in callroute."""


class CallrouteError(Exception):
    """Its message names the place and the cause, and is all that the command line prints."""


class InvalidMessage(CallrouteError):
    """A message that cannot be read. The cause never quotes a caller's words.

    `id` and `call_id` are set when they could be read, so that the caller can still be answered.
    """

    def __init__(self, cause: str, id: str | None = None, call_id: str | None = None) -> None:
        super().__init__(cause)
        self.id = id
        self.call_id = call_id


class ModelError(CallrouteError):
    """A model file that is missing, damaged or written by a newer release."""


class BrokerError(CallrouteError):
    """A Kafka cluster that cannot be reached or used as it is set up."""


class MissingExtra(CallrouteError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f'{feature} needs the "{extra}" extra: pip install ".[{extra}]" in a checkout')
