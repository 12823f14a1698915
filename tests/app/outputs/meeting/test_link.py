"""The rules, against a meeting that is kept in memory."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.app.outputs.meeting import driver as driver_module
from handcue.app.outputs.meeting import link as link_module
from handcue.app.outputs.meeting import room as room_module
from handcue.app.outputs.meeting.driver import Driver
from handcue.app.outputs.meeting.guided_setup import MeetingSetup, taught
from handcue.app.outputs.meeting.jitsi_names import LANGUAGES
from handcue.app.outputs.meeting.keys import send
from handcue.app.outputs.meeting.learning import Candidate
from handcue.app.settings import Meeting, Settings, SettingsFile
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
    is_shown: bool = True

    @property
    def name(self):
        self.shows_up = self.shows_up if self.is_frozen else self.is_up
        return self.names[self.shows_up]

    @property
    def key(self):
        return id(self)

    def reread(self):
        return self if self.is_shown else None

    def press(self):
        self.presses, self.is_up = self.presses + 1, not self.is_up


@dataclass
class FakeWindow:
    title: str
    shown: list = field(default_factory=list)
    program: str = "Google Chrome"
    searches: int = 0
    tab_titles: tuple = ()

    def buttons(self):
        self.searches += 1
        return [button for button in self.shown if button.is_shown]

    @property
    def key(self):
        return id(self)

    def tabs(self):
        return self.tab_titles

    def hover(self):
        return False

    def reread(self):
        return self


class FakeTree(list):
    def windows(self, is_wanted):
        return [window for window in self if is_wanted(window.program)]

    def is_switched_off(self):
        return False

    def close(self):
        pass


class Toggle(FakeButton):
    """As Firefox shows it: a toggle only while it is pressed."""

    pressed = property(lambda self: self.is_up or None, lambda self, _: None)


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
    monkeypatch.setattr(room_module, "SHOW_SECONDS", 0)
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


def test_a_slow_look_that_began_before_the_change_is_not_the_last(monkeypatch):
    monkeypatch.setattr(room_module, "CONFIRM_SECONDS", 0.05)
    window, hand, _ = meet()
    hand.is_frozen, reads = True, count()

    def reread():
        if hand.presses:
            hand.is_frozen = next(reads) < 2
            time.sleep(0.1)
        return hand

    hand.reread = reread
    assert driver_of(window).set_raised(True) == "Your hand is raised in Meet."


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
    monkeypatch.setattr(room_module, "MENU_CLOSES_SECONDS", 0)
    (window, _, thumb), microphone = meet(), FakeButton(("Turn on microphone",) * 2)
    menu, reads = FakeButton(("Send a reaction",) * 2), iter(range(shifts_after))
    window.shown[1] = menu
    menu.press = lambda: window.shown.append(thumb)
    for button in (menu, thumb):
        button.reread = lambda button=button: microphone if next(reads, None) is None else button
    with suppress(HandcueError):
        driver_of(window).react("thumb_up", "👍")
    assert (microphone.presses, thumb.presses) == (0, shifts_after == 3)


def test_a_browser_that_builds_its_tree_when_first_asked_is_found_at_once():
    window, hand, _ = meet()
    window.buttons = chain([[]], repeat([hand])).__next__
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


@pytest.mark.parametrize("title", ["Meet - abc-defg-hij", "apd-yzrk-jxn", "apd-yzrk-jxn - Google Chrome"])
def test_meets_title_may_be_only_its_code(title):
    assert driver_of(FakeWindow(title, meet()[0].shown)).find() == "Found Meet."


@pytest.mark.parametrize("names", LANGUAGES.values(), ids=LANGUAGES)
def test_jitsi_in_each_language_beside_a_moderators_button_of_the_same_name(names):
    hand, guests = Toggle((names.raise_hand, names.lower_hand)), FakeButton((names.lower_hand,) * 2)
    thumb = FakeButton((names.reactions[0] if names.reactions else "Thumbs Up",) * 2)
    window = FakeWindow("Standup | Jitsi Meet", [guests, hand, thumb])
    for raised in (True, False):
        driver_of(window).set_raised(raised)
        assert hand.is_up == raised
    driver_of(window).react("thumb_up", "👍")
    assert (guests.presses, thumb.presses) == (0, 1)


def test_teams_compact_window_is_no_second_meeting():
    def window(*ids):
        return FakeWindow("Standup | Microsoft Teams", [FakeButton(("Raise", "Lower"), id) for id in ids], "ms-teams")

    compact, main = window("raisehands-button"), window("raisehands-button", "chat-button")
    driver = driver_of(compact, main)
    assert driver.set_raised(True) == "Your hand is raised in Teams."
    assert (main.shown[0].presses, compact.shown[0].presses) == (1, 0)
    main.shown[0].is_shown, main.shown[1].id, compact.shown[0].is_up = False, "hangup-button", True
    driver.set_raised(False)
    assert not compact.shown[0].is_up
    with pytest.raises(HandcueError, match="2 meetings"):
        driver_of(*(window("raisehands-button", "chat-button") for _ in range(2))).find()


def test_a_call_goes_on_behind_another_tab_until_its_tab_is_closed():
    window, hand, _ = meet()
    (driver := driver_of(window)).look()
    window.title, window.tab_titles, hand.is_shown = "News", ("Meet - abc", "News"), False
    with pytest.raises(room_module.OutOfReach, match="tab is not in front"):
        driver.set_raised(True)
    window.tab_titles = ("News",)
    assert driver.look() is None


@given(st.lists(st.sampled_from(["raise", "lower", "hide", "show", "host lowers", "poll"])))
def test_under_a_toolbar_that_comes_and_goes_nothing_false_is_said_and_nothing_else_pressed(steps):
    hand, guests = Toggle(("Raise hand",) * 2, "myHandBtn"), FakeButton(("Lower hand",) * 2)
    driver = driver_of(FakeWindow("MiroTalk WebRTC Video call", [guests, hand]))
    for step in steps:
        if step in ("raise", "lower"):
            try:
                said = driver.set_raised(step == "raise")
            except room_module.OutOfReach:
                assert not hand.is_shown
            else:
                assert hand.is_up == (step == "raise") and said.startswith("Your hand is") == hand.is_shown
        elif step == "poll":
            assert driver.look(idle=True).raised == (hand.is_up if hand.is_shown else None)
        elif step == "host lowers":
            hand.is_up = False
        else:
            hand.is_shown = step == "show"
    assert guests.presses == 0


def test_every_taught_app_is_kept_and_a_toggle_that_keeps_its_name_is_read_by_its_state():
    settings, windows = Settings(), {}
    for title in ("A;* - Microphone recording - Chrome", "Huddle - Chrome", "Huddle - Chrome", "Meet - abc"):
        name, app = taught(settings, Candidate("Raise hand", "Raise hand", title, "chrome"))
        settings, windows[name] = Settings(taught_apps=settings.taught_apps | {name: app}), title
    assert list(settings.taught_apps) == ["A;*", "Huddle", "Meet"]
    for name, title in windows.items():
        driver = driver_of(FakeWindow(title, [Toggle(("Raise hand",) * 2)]))
        driver.configure(Meeting(), settings.taught_apps)
        said = [driver.set_raised(raised) for raised in (True, False, True)]
        assert said == [f"Your hand is {verb} in {name}." for verb in ("raised", "lowered", "raised")]


@pytest.mark.parametrize(
    ("stored", "title", "found"),
    [
        ({"titles": "会議*", "programs": "chrome"}, "会議 - 部屋", "会議"),
        ({}, "Meet - abc", "Meet"),
        ({"app": "Meet"}, "Meet - abc", "Meet"),
        ({"app": "Jitsi", "titles": "Our calls*", "programs": "chrome", "raise_key": "R"}, "Our calls", "Jitsi"),
        ({"app": "Other", "titles": "Our calls*", "programs": "chrome"}, "Our calls", "the meeting"),
    ],
)
def test_a_button_that_settings_1_held_still_works(tmp_path, stored, title, found):
    meeting = stored | {"raise_name": "挙手", "lower_name": "降ろす"}
    (path := tmp_path / "settings.json").write_text(json.dumps({"version": 1, "meeting": meeting}))
    settings = SettingsFile(path, pytest.fail).current
    driver = driver_of(FakeWindow(title, [FakeButton(("挙手", "降ろす"))]))
    driver.configure(settings.meeting, settings.taught_apps)
    assert driver.set_raised(True) == f"Your hand is raised in {found}."
    assert settings.meeting.raise_key == stored.get("raise_key", "")


def test_no_meeting_was_found_is_not_left_beside_a_raised_hand(link, parts, qtbot, monkeypatch):
    monkeypatch.setattr(driver_module, "_open_tree", lambda: tree)
    tree, withdrawn, setup = FakeTree(), [], MeetingSetup(link, parts.settings)
    parts.messages.withdrawn.connect(withdrawn.append)
    parts.settings.change(meeting=Meeting())
    link.set_raised(True)
    setup.find()
    qtbot.waitUntil(lambda: bool(parts.warnings and setup.answers))
    tree.append(meet()[0])
    qtbot.waitUntil(lambda: parts.state.meeting == "Meet")
    assert not setup.text and "not raised in Meet" in parts.warnings[-1]
    tree[0].shown[0].is_up = True
    qtbot.waitUntil(lambda: withdrawn == parts.warnings)


def test_a_wish_that_is_taken_back_is_not_pressed_later(link, joined, parts, qtbot, settle):
    hand, _ = joined
    hand.is_shown = False
    link.set_raised(True)
    qtbot.waitUntil(lambda: bool(parts.warnings))
    link.set_raised(False)
    settle()
    hand.is_shown = True
    settle()
    assert (hand.presses, len(parts.warnings)) == (0, 1)


@pytest.mark.parametrize("case", ["by gesture", "by a click", "out of view"])
def test_quitting_lowers_the_hand_that_handcue_raised_or_says_that_it_is_up(link, joined, parts, qtbot, case):
    (hand, _), told = joined, []
    parts.messages.notification.connect(told.append)
    hand.press() if case == "by a click" else link.set_raised(True)
    qtbot.waitUntil(lambda: bool(parts.statuses))
    hand.is_shown = case != "out of view"
    link.close()
    assert hand.is_up == bool(told) == (case != "by gesture")


def test_quitting_drops_the_queue_and_cuts_a_wait_short(link, joined, qtbot, monkeypatch):
    monkeypatch.setattr(room_module, "CONFIRM_SECONDS", 600)
    monkeypatch.setattr(link_module, "QUIT_SECONDS", 0)
    hand, thumb = joined
    hand.is_frozen = True
    link.set_raised(True)
    qtbot.waitUntil(lambda: hand.presses == 1)
    link.run(lambda driver: driver.react("thumb_up", "👍"))
    started = time.monotonic()
    link.close()
    assert time.monotonic() - started < 60 and thumb.presses == 0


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
