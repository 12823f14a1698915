import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from handcue.app.desktop.notifications import notify_without_tray

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("dbus-daemon"), reason="it needs D-Bus")


def test_a_desktop_with_no_tray_gets_the_text_and_no_service_is_no_fault(monkeypatch, tmp_path):
    from jeepney import HeaderFields, message_bus
    from jeepney.io.blocking import open_dbus_connection

    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address := f"unix:path={tmp_path}/bus")
    notify_without_tray("Nobody listens.")
    command = ["dbus-daemon", "--session", "--print-address", f"--address={address}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as daemon, ThreadPoolExecutor(1) as pool:
        try:
            daemon.stdout.readline()
            with open_dbus_connection() as service:
                service.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))
                pool.submit(notify_without_tray, "<b>USB</b> is on")
                while (call := service.receive(timeout=20)).header.fields[HeaderFields.member] != "Notify":
                    pass
        finally:
            daemon.terminate()
    assert call.body[3:5] == ("Handcue", "&lt;b&gt;USB&lt;/b&gt; is on")
