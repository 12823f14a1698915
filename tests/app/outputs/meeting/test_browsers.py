"""A page that behaves like a meeting, in a real Chromium and Firefox, through the real accessibility service."""

import json
import os
import queue
import shutil
import signal
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from displays import x_server

from handcue.app.outputs.meeting import guided_setup
from handcue.app.outputs.meeting.driver import Driver
from handcue.app.outputs.meeting.guided_setup import MeetingSetup
from handcue.app.settings import Meeting
from handcue.inference import HandcueError

PATIENCE = 90  # seconds

JITSI = {
    "title": "Standup | Jitsi Meet",
    "names": ["Raise your hand", "Lower your hand"],
    "toggle": True,
    "menu": {"aria-label": "Reactions menu"},
    "reactions": {"👍": {"aria-label": "Thumbs Up"}, "❤️": {"aria-label": "Heart"}},
}
MIROTALK = {
    "title": "MiroTalk WebRTC Video call, Chat Room & Screen Sharing.",
    "names": ["Raise hand", "Raise hand"],
    "toggle": True,
    "hand_id": "myHandBtn",
    "shows_on_hover": True,
}
MEET = {
    "title": "Meet - abc-defg-hij",
    "names": ["Raise hand (ctrl + alt + h)", "Lower hand (ctrl + alt + h)"],
    "menu": {"aria-label": "Send a reaction"},
    "reactions": {emoji: {"aria-label": emoji} for emoji in "💖👍🎉👏"},
}
TEAMS = {
    "title": "Réunion | Microsoft Teams",
    "names": ["Lever la main", "Baisser la main"],
    "toggle": True,
    "hand_id": "raisehands-button",
    "menu": {"id": "reaction-menu-button", "aria-label": "Réagir", "aria-haspopup": "true"},
    "reactions": {"👍": {"id": "like-button", "aria-label": "J’aime"}, "❤️": {"id": "heart-button"}},
}


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if self.path == "/orders" else "text/html")
        self.end_headers()
        if self.path == "/orders":
            for order in iter(self.server.orders.get, None):
                self.wfile.write(f"data: {json.dumps(order)}\n\n".encode())
        elif self.path == "/other":
            self.wfile.write(b"<title>Chat</title><button onclick=\"opener.report('chat')\">&#x1F44D;</button>")
        else:
            self.wfile.write(Path(__file__).with_name("meeting.html").read_bytes())

    def do_POST(self):
        self.server.events.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


def wait_until(is_true):
    deadline = time.monotonic() + PATIENCE
    while not is_true():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def chromium(folder, address):
    flags = "no-sandbox no-first-run disable-gpu disable-popup-blocking disable-background-networking"
    only_local = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return "chromium", *(f"--{flag}" for flag in flags.split()), only_local, address


def firefox(folder, address):
    preferences = {
        "network.dns.disabled": True,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "datareporting.policy.dataSubmissionEnabled": False,
        "browser.aboutwelcome.enabled": False,
        "browser.preonboarding.enabled": False,
        "browser.shell.checkDefaultBrowser": False,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    return "firefox-esr", "--no-remote", "--profile", str(folder), address


in_both = pytest.mark.parametrize("browser", [chromium, firefox], indirect=True, scope="module")
in_chromium = pytest.mark.parametrize("browser", [chromium], indirect=True, scope="module")


@pytest.fixture(scope="module")
def browser(request, tmp_path_factory):
    program = request.param(tmp_path_factory.mktemp("unused"), "")[0]
    if not (shutil.which(program) and Path("/usr/share/dbus-1/services/org.a11y.Bus.service").exists()):
        pytest.skip(f"needs Debian's {program}, at-spi2-core, dbus and xvfb")
    folder = tmp_path_factory.mktemp("desk")
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("DISPLAY", stack.enter_context(x_server()))
        patch.setattr("handcue.app.outputs.meeting.room.CONFIRM_SECONDS", PATIENCE)
        patch.setattr("handcue.app.outputs.meeting.tree.atspi.ANSWER_SECONDS", PATIENCE)
        patch.setenv("GSETTINGS_BACKEND", "memory")
        for name in ("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
            patch.delenv(name, raising=False)
        for name in ("HOME", "XDG_RUNTIME_DIR"):
            patch.setenv(name, str(folder))
        bus = stack.enter_context(running("dbus-daemon", "--session", "--print-address", stdout=subprocess.PIPE))
        patch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().decode().strip())
        tree = Driver().tree
        assert tree.is_switched_off()
        tree.switch_on()  # all that a browser needs

        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Page))
        server.orders, server.events = queue.Queue(), []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        stack.callback(server.orders.put, None)
        stack.enter_context(running(*request.param(folder, f"http://127.0.0.1:{server.server_port}/")))
        wait_until(lambda: "loaded" in server.events)
        yield server


@pytest.fixture
def order(browser):
    """Has the page do something, and forgets what happened before."""

    def ordered(**what):
        browser.events.clear()
        browser.orders.put(what)
        wait_until(lambda: "done" in browser.events)
        browser.events.remove("done")

    return ordered


@pytest.fixture
def driver(browser):
    made = Driver()
    yield made
    made.close()


def join(order, driver, room):
    order(room=room)
    wait_until(lambda: driver.look() and driver.room.app.name in room["title"] and not driver.room.raised)


def heard(browser, *events):
    wait_until(lambda: len(browser.events) >= len(events))
    assert browser.events == list(events)


@in_both
def test_from_the_first_press_a_toggle_that_keeps_its_name_works_under_a_hidden_toolbar(
    browser, order, driver, monkeypatch
):
    """Firefox drops a page's first press, and gives its toggles the role of a push button."""
    monkeypatch.setattr("handcue.app.outputs.meeting.room.SHOW_SECONDS", PATIENCE)
    order(room=MIROTALK)
    wait_until(lambda: driver.look() and driver.room.raised is False)
    for raised, verb in ((True, "raised"), (False, "lowered")) * 2:
        assert driver.set_raised(raised) == f"Your hand is {verb} in MiroTalk."
        heard(browser, verb)
        order(toolbar=False)
        wait_until(lambda: not driver.look().is_in_reach)


@in_chromium
@pytest.mark.parametrize(
    ("room", "hide", "show"),
    [
        (JITSI, {"narrow": True}, {"narrow": False}),
        (JITSI, {"more": True}, {"more": False}),
        (MIROTALK | {"shows_on_hover": False}, {"toolbar": False}, {"toolbar": True}),
    ],
    ids=["narrow window", "more actions", "hidden toolbar"],
)
def test_a_wish_is_kept_until_the_button_is_back(browser, order, parts, link, qtbot, room, hide, show):
    def wait(is_true):
        qtbot.waitUntil(lambda: bool(is_true()), timeout=PATIENCE * 1000)

    withdrawn = []
    parts.messages.withdrawn.connect(withdrawn.append)
    order(room=room)
    parts.settings.change(meeting=Meeting())
    wait(lambda: link.found and link.found in room["title"] and link._driver.room.is_in_reach)
    order(**hide)
    wait(lambda: not link._driver.room.is_in_reach)
    link.set_raised(True)
    wait(lambda: parts.warnings)
    assert "not raised" in parts.warnings[0] and link.found and not browser.events
    order(**show)
    wait(lambda: parts.statuses)
    heard(browser, "raised")
    assert (parts.statuses, withdrawn, link.moves) == ([f"Your hand is raised in {link.found}."], parts.warnings, [])


@in_chromium
def test_a_menu_that_hides_the_toolbar_is_closed_again(browser, order, driver):
    join(order, driver, TEAMS | {"flyout": True})
    driver.react("thumb_up", "👍")
    heard(browser, "opened", "👍", "closed")


@in_chromium
def test_a_hand_that_the_meeting_lowers_by_itself_is_followed_and_not_raised_again(browser, order, parts, link, qtbot):
    order(room=JITSI)
    parts.settings.change(meeting=Meeting("Jitsi", "*Jitsi*", "chrom", "R"))  # a preset of settings 1
    qtbot.waitUntil(lambda: link.found == "Jitsi", timeout=PATIENCE * 1000)
    link.set_raised(True)
    qtbot.waitUntil(lambda: bool(parts.statuses) and browser.events == ["raised"], timeout=PATIENCE * 1000)
    order(speak=True)
    qtbot.waitUntil(lambda: link.moves == [False], timeout=PATIENCE * 1000)
    assert parts.statuses == ["Your hand is raised in Jitsi.", "Your hand was lowered in Jitsi."]
    assert browser.events == []
    order(raised=True)
    qtbot.waitUntil(lambda: link.moves == [False, True], timeout=PATIENCE * 1000)
    order(leave=True)
    qtbot.waitUntil(lambda: not link.found, timeout=PATIENCE * 1000)
    assert link.moves == [False, True, False]  # the badge ends with the call
    assert (browser.events, parts.warnings) == ([], [])


@in_chromium
def test_behind_another_tab_the_hand_still_works_and_that_tab_is_left_alone(browser, order, driver):
    join(order, driver, MEET)
    order(other_tab=True)
    wait_until(lambda: any("Chat" in window.title for window in driver.tree.windows(bool)))
    assert driver.set_raised(True) == "Your hand is raised in Meet."
    order(raised=False)
    assert driver.set_raised(False) == "Your hand is lowered in Meet."
    with pytest.raises(HandcueError, match="tab is not in front"):
        driver.react("thumb_up", "👍")
    assert browser.events == []


@in_chromium
@pytest.mark.parametrize(
    ("room", "pressed"),
    [(MEET, ["👍", "💖", "🎉"]), (TEAMS, ["👍", "❤️"]), (JITSI, ["👍", "❤️"])],
    ids=["Meet", "Teams", "Jitsi"],
)
def test_the_apps_own_reactions_where_it_has_them(browser, order, driver, room, pressed):
    join(order, driver, room)
    for emoji in ("👍🏽", "🤘", "❤️", "🎉"):
        driver.react("any", emoji)
    wait_until(lambda: len(browser.events) == len(pressed))
    assert browser.events == pressed


@in_chromium
@pytest.mark.parametrize("hand_in_menu", [False, True])
def test_the_test_raises_and_lowers_a_french_teams(browser, order, driver, hand_in_menu):
    join(order, driver, TEAMS | {"hand_in_menu": hand_in_menu})
    assert driver.test().startswith("It works")
    wait_until(lambda: browser.events == ["raised", "lowered"])


@in_chromium
def test_find_my_meeting_learns_an_unknown_app_in_japanese(browser, order, parts, link, qtbot, monkeypatch):
    monkeypatch.setattr(guided_setup, "WATCH_EVERY_MS", 50)
    order(room={"title": "会議 - 部屋", "names": ["手を挙げる", "手を下げる"]})
    parts.settings.change(meeting=Meeting())
    setup, watched, watch = MeetingSetup(link, parts.settings), [], Driver.watch

    def spy(self, watcher):
        found = watch(self, watcher)
        watched.extend(history[-1][0] for history in watcher._histories.values() if history)
        return found

    def wait(is_true):
        qtbot.waitUntil(lambda: bool(is_true()), timeout=PATIENCE * 1000)

    monkeypatch.setattr(Driver, "watch", spy)
    setup.find()
    wait(lambda: setup.answers)
    setup.answers["Show Handcue the button"]()
    for name, raised in (("手を挙げる", True), ("手を下げる", False)):
        wait(lambda name=name: name in watched)
        order(raised=raised)
    wait(lambda: "手を挙げる" in setup.answers)
    setup.answers["手を挙げる"]()
    wait(lambda: setup.text == "Found 会議.")
    link.set_raised(True)
    wait(lambda: parts.statuses == ["Your hand is raised in 会議."] and browser.events == ["raised"])
