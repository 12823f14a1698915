from PySide6.QtWidgets import QPushButton

from handcue.app.checks import Check, Fix
from handcue.app.state import State
from handcue.app.ui.panels import check_list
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
    (mend,) = shown.findChildren(QPushButton)
    mend.click()
    qtbot.waitUntil(lambda: "no password was given" in shown.outcome.text())
    mend.click()
    qtbot.waitUntil(lambda: not shown.findChildren(QPushButton))
