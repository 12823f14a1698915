"""The optional parts of an install."""


def install_hint(extra: str) -> str:
    return f'in Handcue\'s folder, run `uv run --extra {extra} handcue`, or `pip install ".[{extra}]"`'
