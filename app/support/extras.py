"""The optional parts of an install."""


def install_hint(extra: str) -> str:
    return f'in a clone of Handcue\'s repository, run `uv run --extra {extra} handcue`, or `pip install ".[{extra}]"`'
