"""The rules, against a meeting that is kept in memory."""

from contextlib import suppress
from dataclasses import dataclass, field

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.app.outputs.meeting import driver as driver_module
from handcue.app.outputs.meeting import link as link_module
from handcue.app.outputs.meeting import room as room_module
from handcue.app.outputs.meeting.driver import Driver
from handcue.app.outputs.meeting.guided_setup import taught
from handcue.app.outputs.meeting.keys import send
from handcue.app.outputs.meeting.learning import Candidate
from handcue.app.settings import Meeting
from handcue.inference import Box, HandcueError, Reaction


@dataclass
class FakeButton:
    names: tuple[str, str]
    id: str = ""
    pressed: bool | None = None
    presses: int = 0
    is_up: bool = False
    shows_up: bool = False
    is_frozen: bool = False  # it works, but shows an old state

    @property
    def name(self):
        self.shows_up = self.shows_up if self.is_frozen else self.is_up
        return self.names[self.shows_up]

    def reread(self, to_press=False):
        return self

    def press(self):
        self.presses, self.is_up = self.presses + 1, not self.is_up


@dataclass
class FakeWindow:
    title: str
    shown: list = field(default_factory=list)
    program: str = "Google Chrome"
    searches: int = 0

    def buttons(self):
        self.searches += 1
        return self.shown

    def reread(self):
        return self


class FakeTree(list):
    def windows(self, is_wanted):
        return [window for window in self if is_wanted(window.program)]

    def close(self):
        pass


def meet():
    hand, thumb = FakeButton(("Raise hand", "Lower hand")), FakeButton(("👍", "👍"))
    return FakeWindow("Meet - abc", [hand, thumb]), hand, thumb


def driver_of(*windows):
    driver = Driver()
    driver.tree = FakeTree(windows)
    return driver


def reaction(gesture="thumb_up", emoji="👍", is_nearest=True):
    return Reaction(gesture, emoji, 1.0, 0.0, Box(0, 0, 1, 1), is_nearest=is_nearest)


@pytest.fixture(autouse=True)
def no_waits_or_keys(monkeypatch):
    monkeypatch.setattr(room_module, "CONFIRM_SECONDS", 0)
    monkeypatch.setattr(driver_module, "FIRST_ANSWER_SECONDS", 0)
    monkeypatch.setattr(send, "CAN_ADDRESS_WINDOWS", False)


@pytest.fixture
def joined(link, parts, qtbot, monkeypatch):
    window, hand, thumb = meet()
    monkeypatch.setattr(driver_module, "_open_tree", lambda: FakeTree([window]))
    parts.settings.change(meeting=Meeting())
    qtbot.waitUntil(lambda: link.found == "Meet")
    return hand, thumb


@pytest.fixture
def settle(link, qtbot):
    """Waits until all that could reach the meeting has."""

    def settled():
        qtbot.wait(round(link_module.TAKE_BACK_SECONDS * 3000))
        done = []
        link.run(lambda _: True, done.append)
        qtbot.waitUntil(lambda: bool(done))

    return settled


@given(st.lists(st.sampled_from(["raise", "lower", "host lowers", "user clicks"])))
def test_whatever_else_moves_the_hand_it_ends_as_asked_with_no_needless_press(steps):
    window, hand, _ = meet()
    driver = driver_of(window)
    driver.look()
    for step in steps:
        if step in ("raise", "lower"):
            wanted, was_up, presses = step == "raise", hand.is_up, hand.presses
            assert driver.set_raised(wanted) == f"Your hand is {'raised' if wanted else 'lowered'} in Meet."
            assert (hand.is_up, hand.presses - presses) == (wanted, wanted != was_up)
        else:
            hand.is_up = step == "user clicks" and not hand.is_up


def test_an_unconfirmed_press_is_not_called_done_nor_repeated_until_the_state_shows():
    window, hand, _ = meet()
    driver, hand.is_frozen = driver_of(window), True
    for wanted in (True, False, True):
        with pytest.raises(HandcueError, match=r"may not be .* confirm"):
            driver.set_raised(wanted)
    assert hand.presses == 1
    hand.is_frozen = False
    assert driver.set_raised(False) == "Your hand is lowered in Meet." and not hand.is_up


def test_a_hand_that_cannot_be_read_is_raised_once_and_never_lowered():
    hand = FakeButton(("挙手", "挙手"), id="raisehands-button")
    driver = driver_of(FakeWindow("会議 | Microsoft Teams", [hand]))
    assert "cannot see whether" in driver.set_raised(True)
    with pytest.raises(HandcueError, match="Lower your hand in Teams yourself"):
        driver.set_raised(False)
    assert hand.presses == 1


def test_only_the_users_own_hand_in_the_one_meeting_is_pressed():
    (window, hand, _), guests_hand = meet(), FakeButton(("Lower hand",) * 2)
    window.shown += [guests_hand, FakeButton(("Lower hand (Ada)",) * 2)]
    chat = FakeWindow("Chat | Microsoft Teams", [FakeButton((name, name)) for name in ("👍", "Raise")])
    editor = FakeWindow("Meet - notes", meet()[0].shown, program="gedit")
    driver_of(chat, editor, window).set_raised(True)
    assert (hand.presses, guests_hand.presses) == (1, 0)
    with pytest.raises(HandcueError, match="2 meetings are open"):
        driver_of(meet()[0], meet()[0]).set_raised(True)
    with pytest.raises(HandcueError, match="no meeting was found"):
        driver_of(FakeWindow("Zoom", [guests_hand], program="zoom")).set_raised(True)


@pytest.mark.parametrize("shifts_after", range(4))
def test_a_button_whose_place_another_has_taken_is_not_pressed(shifts_after, monkeypatch):
    monkeypatch.setattr(room_module, "_MENU_CLOSES_SECONDS", 0)
    (window, _, thumb), microphone = meet(), FakeButton(("Turn on microphone",) * 2)
    menu, reads = FakeButton(("Send a reaction",) * 2), iter(range(shifts_after))
    window.shown[1] = menu
    menu.press = lambda: window.shown.append(thumb)
    for button in (menu, thumb):
        button.reread = lambda to_press=False, button=button: microphone if next(reads, None) is None else button
    with suppress(HandcueError):
        driver_of(window).react("thumb_up", "👍")
    assert (microphone.presses, thumb.presses) == (0, shifts_after == 3)


def test_a_browser_that_builds_its_tree_when_first_asked_is_found_at_once():
    window, hand, _ = meet()
    window.buttons = iter([[], [hand]]).__next__
    assert driver_of(window).find() == "Found Meet."


def test_meets_hand_is_found_in_any_language_by_its_shortcut():
    hand = FakeButton(("挙手する（Ctrl+Alt+h）",) * 2, pressed=True)
    assert driver_of(FakeWindow("Meet - abc", [hand])).look().raised is True


def test_a_window_that_is_no_meeting_is_searched_ever_more_seldom_until_its_title_changes():
    window = FakeWindow("Chat | Microsoft Teams")
    driver = driver_of(window)
    for _ in range(360):  # an hour
        driver.look(idle=True)
    assert window.searches == 16
    window.title, window.shown = "Standup | Microsoft Teams", [FakeButton(("Raise", "Lower"), "raisehands-button")]
    assert driver.look(idle=True)


def test_learning_keeps_a_known_apps_keys_and_gives_an_unknown_one_none():
    stored = Meeting("Jitsi", "*Jitsi*", "chrome", "R")
    known = taught(stored, Candidate("a", "b", "x | Jitsi Meet", "chrome"))
    assert known == Meeting("Jitsi", "*Jitsi*", "chrome", "R", {}, "a", "b")
    unknown = taught(stored, Candidate("a", "b", "A;* - Microphone recording - Chrome", "chrome"))
    assert unknown == Meeting("", "A??*", "chrome", "", {}, "a", "b")


def test_off_by_default_it_opens_nothing(link, settle, monkeypatch, parts):
    monkeypatch.setattr(driver_module, "_open_tree", lambda: 1 / 0)
    link.react(reaction())
    link.set_raised(True)
    settle()
    assert parts.warnings == parts.statuses == []


def test_gestures_reach_the_meeting_and_the_badge_follows_the_host(link, joined, qtbot, settle):
    hand, thumb = joined
    link.react(reaction())
    link.set_raised(True)
    qtbot.waitUntil(lambda: (hand.presses, thumb.presses) == (1, 1))
    settle()
    hand.is_up = False
    qtbot.waitUntil(lambda: link.moves == [False])
    hand.is_up = True
    qtbot.waitUntil(lambda: link.moves == [False, True])
    settle()
    assert hand.presses == 1


def test_a_reaction_that_cannot_be_sent_warns_once(link, joined, parts, qtbot):
    for _ in range(2):
        link.react(reaction("party", "🎉"))
    qtbot.waitUntil(lambda: bool(parts.statuses))
    assert parts.warnings == parts.statuses and "🎉 was not sent" in parts.warnings[0]


@pytest.mark.parametrize("case", ["taken back", "someone behind", "demo", "paused", "switched off"])
def test_what_must_not_reach_the_meeting(link, joined, parts, settle, case):
    parts.state.is_demo = case == "demo"
    link.react(reaction(is_nearest=case != "someone behind"))
    link.set_raised(case not in ("someone behind", "paused"))
    if case == "taken back":
        link.take_back()
        link.set_raised(False)
    elif case == "paused":
        parts.commands.pause()
    elif case == "switched off":
        parts.settings.change(meeting=None)
    settle()
    assert [button.presses for button in joined] == [0, 0]


def test_from_a_palm_to_the_meeting_and_from_the_host_to_the_badge(new_session, source, qtbot, monkeypatch):
    from scenery import scene

    window, hand, _ = meet()
    monkeypatch.setattr(driver_module, "_open_tree", lambda: FakeTree([window]))
    session = new_session()
    session.settings.change(meeting=Meeting())
    source.frame = scene("hand_raise")
    session.pipeline.set_view((320, 180))
    session.start()
    qtbot.waitUntil(lambda: hand.shows_up and session.meeting._seen_raised, timeout=60_000)
    hand.is_up = False
    qtbot.waitUntil(lambda: not session.state.hand_raised, timeout=60_000)
    assert hand.presses == 1
