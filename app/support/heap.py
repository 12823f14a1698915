"""Tunes the allocator of glibc. By default it gives freed blocks back, and each frame or tensor is paged in anew."""

import ctypes
import sys

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
LARGEST_BLOCK = 2**25  # that glibc will take from the heap


def keep_freed_memory(most_bytes: int) -> None:
    """In one heap, or each thread would keep its own."""
    if sys.platform == "linux":
        for option, value in ((M_ARENA_MAX, 1), (M_MMAP_THRESHOLD, LARGEST_BLOCK), (M_TRIM_THRESHOLD, most_bytes)):
            ctypes.CDLL(None).mallopt(option, value)
