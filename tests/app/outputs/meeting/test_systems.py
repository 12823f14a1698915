"""Windows and macOS, against stand-ins for their APIs that show a page as Chromium does there."""

import importlib
import sys
from contextlib import nullcontext
from dataclasses import dataclass, field
from types import SimpleNamespace as Namespace

import pytest

from handcue.app.outputs.meeting import driver as driver_module
from handcue.app.outputs.meeting import room as room_module
from handcue.app.outputs.meeting.driver import Driver
from handcue.inference import HandcueError

TREE = "handcue.app.outputs.meeting.tree"


@dataclass(eq=False)
class Element:
    label: str
    id: str = ""
    pressed: bool | None = None
    then: object = None  # what a press does
    presses: int = 0
    is_gone: bool = False

    def press(self):
        self.presses += 1
        self.pressed = None if self.pressed is None else not self.pressed
        if self.then:
            self.then()


@dataclass(eq=False)
class Page:
    label: str
    buttons: list = field(default_factory=list)
    tabs: list = field(default_factory=list)
    is_minimised: bool = False
    is_awake: bool = False  # until then Chromium shows none of it
    is_trusted: bool = True
    is_gone: bool = False
    on_escape: object = None

    @property
    def shown(self):
        return [button for button in self.buttons if self.is_awake and not button.is_gone]


class ComError(Exception):
    hresult = 0x80040201 - 2**32  # UIA_E_ELEMENTNOTAVAILABLE


class UiaElement:
    """A snapshot of an element's properties, as a cache request makes."""

    def __init__(self, node):
        if node.is_gone:
            raise ComError
        self.node, pressed = node, getattr(node, "pressed", None)
        self.GetCachedPropertyValue = {
            30000: (42, id(node)),
            30005: node.label,
            30011: getattr(node, "id", ""),
            30020: 7,
            30031: pressed is None,
            30041: pressed is not None,
            30075: 2 * getattr(node, "is_minimised", 0),
            30086: 2 if pressed is None else int(pressed),
        }.get

    def BuildUpdatedCache(self, request):
        return UiaElement(self.node)

    def FindAllBuildCache(self, scope, kinds, request):
        return uia_array(self.node.shown if 50000 in kinds else map(Element, self.node.tabs))

    def GetCurrentPattern(self, pattern_id):
        method = "Invoke" if self.node.pressed is None else "Toggle"
        assert pattern_id == {"Invoke": 10000, "Toggle": 10015}[method]
        return Namespace(QueryInterface=lambda name: Namespace(**{method: self.node.press}) if method in name else None)


def uia_array(nodes):
    elements = [UiaElement(node) for node in nodes]
    return Namespace(Length=len(elements), GetElement=elements.__getitem__)


def windows(page, load):
    def user32(function, handle, message, *_):
        page.is_awake |= message == 0x3D
        if message == 0x100:
            page.on_escape()

    api = Namespace(
        CreateCacheRequest=lambda: Namespace(AddProperty=lambda _: None),
        CreatePropertyCondition=lambda _, kind: {kind},
        CreateOrCondition=set.union,
        CreateTrueCondition=set,
        GetRootElement=lambda: Namespace(FindAllBuildCache=lambda *_: uia_array([page] * (not page.is_gone))),
    )
    names = "CUIAutomation IUIAutomation IUIAutomationInvokePattern IUIAutomationTogglePattern".split()  # noqa: SIM905
    client = Namespace(GetModule=lambda _: Namespace(**{n: n for n in names}), CreateObject=lambda *_, interface: api)
    psutil = Namespace(Error=ProcessLookupError, Process=lambda _: Namespace(name=lambda: "chrome.exe"))
    comtypes = Namespace(COMError=ComError, client=client)
    module = load("uia", {"comtypes": comtypes, "comtypes.client": client, "psutil": psutil})
    module._user32, module._pages_in = user32, lambda handle: [8]
    return module.UiaTree()


def macos(page, load):
    def attributes(node):
        if node == "app":
            return {"AXWindows": [page] * (not page.is_gone), "AXEnhancedUserInterface": page.is_awake}
        if isinstance(node, str):
            return {"AXRole": "AXRadioButton", "AXTitle": node}
        if node is page:
            children = page.shown + page.tabs
            return {
                "AXRole": "AXWindow",
                "AXTitle": page.label,
                "AXMinimized": page.is_minimised,
                "AXChildren": children,
            }
        role = (
            {"AXRole": "AXButton"} if node.pressed is None else {"AXRole": "AXCheckBox", "AXValue": int(node.pressed)}
        )
        return role | {"AXTitle": "", "AXDescription": node.label, "AXDOMIdentifier": node.id}

    def copy(node, name, _):
        if getattr(node, "is_gone", False):
            return -25202, None
        return (0, attributes(node)[name]) if name in attributes(node) else (-25205, None)

    def set_value(node, name, value):
        page.is_awake |= (node, name, value) == ("app", "AXEnhancedUserInterface", True)

    services = Namespace(
        AXIsProcessTrusted=lambda: page.is_trusted,
        AXUIElementCreateApplication=lambda pid: "app",
        AXUIElementCreateSystemWide=object,
        AXUIElementSetMessagingTimeout=lambda *_: 0,
        AXUIElementCopyAttributeValue=copy,
        AXUIElementSetAttributeValue=set_value,
        AXUIElementPerformAction=lambda node, action: node.press() if action == "AXPress" else -25206,
    )
    chrome = Namespace(activationPolicy=lambda: 0, processIdentifier=lambda: 9, localizedName=lambda: "Google Chrome")
    workspace = Namespace(sharedWorkspace=lambda: Namespace(runningApplications=lambda: [chrome]))
    quartz = Namespace(
        CGEventCreateKeyboardEvent=lambda _, key, is_down: (key, is_down),
        CGEventPostToPid=lambda pid, event: (pid, event) == (9, (53, True)) and page.on_escape(),
    )
    modules = {"ApplicationServices": services, "AppKit": Namespace(NSWorkspace=workspace), "Quartz": quartz}
    return load("ax", modules | {"objc": Namespace(autorelease_pool=nullcontext)}).AxTree()


@pytest.fixture(params=[windows, macos])
def driver_of(request, monkeypatch):
    def load(name, modules):
        for module_name, module in modules.items():
            monkeypatch.setitem(sys.modules, module_name, module)
        spec = importlib.util.find_spec(f"{TREE}.{name}")
        monkeypatch.setitem(sys.modules, spec.name, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        module.WAKE_SECONDS = 0
        return module

    def made(page):
        driver = Driver()
        driver.tree = request.param(page, load)
        return driver

    for name in ("CONFIRM_SECONDS", "SHOW_SECONDS", "MENU_CLOSES_SECONDS"):
        monkeypatch.setattr(room_module, name, 0)
    monkeypatch.setattr(driver_module, "FIRST_ANSWER_SECONDS", 0)
    return made


def test_a_toggle_that_is_already_up_is_found_and_lowered(driver_of):
    hand = Element("Lower hand", pressed=True, then=lambda: setattr(hand, "label", "Raise hand"))
    driver = driver_of(Page("Meet - abc", [hand]))
    assert driver.look().raised is True
    assert driver.set_raised(False) == "Your hand is lowered in Meet." and hand.presses == 1


def test_a_toolbar_that_gains_a_button_gets_no_wrong_press(driver_of):
    microphone, thumb = Element("Turn on microphone"), Element("👍", is_gone=True)

    def toggle_menu():
        thumb.is_gone = not thumb.is_gone
        page.buttons.insert(0, Element("Captions"))

    page = Page("Meet - abc", [microphone, Element("Send a reaction", then=toggle_menu), thumb, Element("Raise hand")])
    driver_of(page).react("thumb_up", "👍")
    assert [button.label for button in page.buttons if button.presses] == ["Send a reaction", "👍"] and thumb.is_gone


def test_teams_is_known_by_its_ids_and_its_flyout_is_closed(driver_of):
    def show_flyout(shown):
        menu.is_gone, like.is_gone = shown, not shown

    menu = Element("Réagir", "reaction-menu-button", then=lambda: show_flyout(True))
    like = Element("J’aime", "like-button", is_gone=True)
    page = Page("Réunion | Microsoft Teams", [menu, like], on_escape=lambda: show_flyout(False))
    assert driver_of(page).react("thumb_up", "👍") == "Pressed 👍 in Teams."
    assert (like.presses, like.is_gone, menu.is_gone) == (1, True, False)
    page.on_escape = lambda: None
    assert driver_of(page).react("thumb_up", "👍") == "Pressed 👍 in Teams. Close its menu yourself."


@pytest.mark.parametrize("why", ["minimised", "tab is not in front"])
def test_a_page_that_shows_an_old_state_is_not_pressed_and_its_call_goes_on(driver_of, why):
    hand = Element("Raise hand", "myHandBtn", pressed=False)
    (driver := driver_of(page := Page("MiroTalk WebRTC Video call", [hand], ["MiroTalk WebRTC Video call"]))).look()
    page.is_minimised, page.label = (True, page.label) if why == "minimised" else (False, "News")
    with pytest.raises(room_module.OutOfReach, match=why):
        driver.set_raised(True)
    page.is_gone = True
    assert driver.look() is None and hand.presses == 0


@pytest.mark.parametrize("driver_of", [macos], indirect=True)
def test_a_permission_that_is_given_later_needs_no_restart(driver_of):
    driver = driver_of(page := Page("Meet - abc", [Element("Raise hand")], is_trusted=False))
    with pytest.raises(HandcueError, match="allow Handcue under Accessibility"):
        driver.find()
    page.is_trusted = True
    assert driver.find() == "Found Meet."
