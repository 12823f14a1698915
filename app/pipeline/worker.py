"""Hands values from one thread to another. The newest wins, and nothing queues."""

from collections.abc import Callable
from threading import Lock, Thread
from typing import Generic, TypeVar

from handcue.app.support.errors import explain

T = TypeVar("T")

JOIN_SECONDS = 3  # a thread that is stuck in a driver must not hold up quitting
AFTER_ERROR_SECONDS = 1.0


class Latest(Generic[T]):
    """Any thread may put, and one takes. Plain locks do the waiting: at every frame, a Condition costs too much."""

    def __init__(self) -> None:
        self._guard, self._bell = Lock(), Lock()  # the bell is free while there is news
        self._bell.acquire()
        self._value: T | None = None

    def put(self, value: T) -> bool:
        """False if it replaced a value that was never taken."""
        with self._guard:
            replaced, self._value = self._value, value
            self._ring()
        return replaced is None

    def wake(self) -> None:
        """Ends the wait of `take`, with or without a value."""
        with self._guard:
            self._ring()

    def take(self, timeout_seconds: float | None = 0) -> T | None:
        self._bell.acquire(timeout=-1 if timeout_seconds is None else timeout_seconds)
        with self._guard:
            self._bell.acquire(blocking=False)  # it may have rung again meanwhile
            value, self._value = self._value, None
        return value

    def _ring(self) -> None:
        if self._bell.locked():
            self._bell.release()


class Worker(Latest[T]):
    """A thread that works on the newest value. No exception ends it.

    `work` gets None when it is woken or its wait is over, and returns how long to wait next: None for no limit.
    `finish` is the last thing that the thread does.
    """

    def __init__(
        self,
        name: str,
        work: Callable[[T | None], float | None],
        on_error: Callable[[str], object],
        finish: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__()
        self._work, self._on_error, self._finish, self._is_closed = work, on_error, finish, False
        self._thread = Thread(target=self._run, name=f"handcue-{name}", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_closed = True
        self.wake()
        self._thread.join(JOIN_SECONDS)

    def _run(self) -> None:
        timeout, told = None, ""
        while True:
            value = self.take(timeout)
            if self._is_closed:
                self._finish()
                return
            try:
                timeout = self._work(value)
            except Exception as error:
                timeout = AFTER_ERROR_SECONDS
                if (message := explain(error)) != told:  # it may fail at every frame
                    self._on_error(told := message)
