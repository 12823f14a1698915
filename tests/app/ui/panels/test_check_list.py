import threading

from PySide6.QtWidgets import QComboBox, QPushButton

from handcue.app.checks import Check, Fix
from handcue.app.sources.camera import Camera
from handcue.app.state import State
from handcue.app.ui.panels import camera, check_list
from handcue.inference import HandcueError


def test_a_fix_says_why_it_failed_and_its_row_goes_when_it_works(qtbot, monkeypatch):
    tries = []

    def make_device():
        tries.append(None)
        if len(tries) == 1:
            raise HandcueError("no password was given")

    def checks(state):
        device = Check("Output", len(tries) > 1, "No device.", Fix("Make it", make_device), topic="output")
        return [device, Check("Camera", False, "Refused.", Fix("Join", make_device), topic="camera")]

    monkeypatch.setattr(check_list, "setup_checks", checks)
    qtbot.addWidget(shown := check_list.CheckList(State(), "output", with_passed=False))
    shown.show()
    qtbot.waitUntil(lambda: bool(shown.findChildren(QPushButton)))
    (mend,) = shown.findChildren(QPushButton)
    mend.click()
    qtbot.waitUntil(lambda: "no password was given" in shown.outcome.text())
    mend.click()
    qtbot.waitUntil(lambda: not shown.findChildren(QPushButton))


def test_a_driver_that_hangs_does_not_hold_up_the_camera_page(new_session, qtbot, monkeypatch):
    def hang(found):
        return lambda *_: threads.add(threading.current_thread()) or (go.wait(20) and found)

    go, threads, session = threading.Event(), set(), new_session()
    monkeypatch.setattr(check_list, "setup_checks", hang([]))
    monkeypatch.setattr(camera, "list_cameras", hang([Camera(0, "USB")]))
    monkeypatch.setattr(camera, "list_devices", hang(["Spare"]))
    qtbot.addWidget(page := camera.CameraPage(session.player, session.state, session.settings, session.commands))
    page.show()
    go.set()
    qtbot.waitUntil(
        lambda: sum(box.findText(name) > 0 for box in page.findChildren(QComboBox) for name in ("USB", "Spare")) == 2
    )
    assert threading.main_thread() not in threads
