"""Hands values from one thread to another. The newest wins, and nothing queues."""

from threading import Condition
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    def __init__(self) -> None:
        self._arrived = Condition()
        self._value: T | None = None
        self._closed = False

    def put(self, value: T) -> bool:
        """False if it replaced a value that was never taken."""
        with self._arrived:
            replaced, self._value = self._value, value
            self._arrived.notify()
        return replaced is None

    def take(self, timeout_seconds: float = 0) -> T | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._value is not None or self._closed, timeout_seconds)
            value, self._value = self._value, None
        return value

    def close(self) -> None:
        with self._arrived:
            self._closed = True
            self._arrived.notify()
