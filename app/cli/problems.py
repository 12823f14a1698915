"""Tells the user of a command what went wrong, without stopping it."""

import sys


class Problems:
    def __init__(self) -> None:
        self.count = 0

    def tell(self, message: str) -> None:
        from tqdm import tqdm

        tqdm.write(f"handcue: {message}", sys.stderr)  # above a progress bar, if there is one

    def add(self, message: str) -> None:
        """Also makes the command's exit status 1."""
        self.count += 1
        self.tell(message)
