import pytest

from handcue.app.outputs.meeting import link as link_module
from handcue.app.outputs.meeting.link import MeetingLink


@pytest.fixture
def link(parts, monkeypatch):
    """Its `moves` are what it has done to the badge."""
    monkeypatch.setattr(link_module, "TAKE_BACK_SECONDS", 0.02)
    for name in ("POLL_RAISED_MS", "POLL_FOUND_MS", "POLL_SEARCHING_MS"):
        monkeypatch.setattr(link_module, name, 20)
    made = MeetingLink(parts.settings, parts.state, parts.messages)
    made.moves = []
    made.raised_changed.connect(made.moves.append)
    made.raised_changed.connect(made.set_raised)  # as the session's badge does
    yield made
    made.close()
