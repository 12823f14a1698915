"""Shows a notification on a Linux desktop that has no tray, such as GNOME."""

from contextlib import suppress
from html import escape

ANSWER_SECONDS = 1


def notify_without_tray(text: str) -> None:
    """Does nothing where there is no service for notifications. It may wait, so keep it off the GUI thread."""
    from jeepney import DBusAddress, new_method_call
    from jeepney.io.blocking import open_dbus_connection

    name = "org.freedesktop.Notifications"
    service = DBusAddress("/org/freedesktop/Notifications", name, name)
    body: tuple[object, ...] = "Handcue", 0, "handcue", "Handcue", escape(text, quote=False), [], {}, -1
    with suppress(KeyError, OSError, RuntimeError, ValueError), open_dbus_connection() as bus:
        bus.send_and_get_reply(new_method_call(service, "Notify", "susssasa{sv}i", body), timeout=ANSWER_SECONDS)
