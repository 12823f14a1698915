"""Answers `handcue remote`, and a second launch."""

import ctypes
import json
import sys
from collections.abc import Callable
from functools import partial

import msgspec
from PySide6.QtCore import QLockFile, QObject
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from handcue.app.desktop import remote
from handcue.inference.errors import HandcueError

MAX_REQUEST_BYTES = 4096
MAX_UNREAD_BYTES = 2**20  # a watcher that falls this far behind is dropped

Handler = Callable[[list[str]], object]  # from a command's words to its answer; it may raise HandcueError


def _is_from_network(connection: QLocalSocket) -> bool:
    """Windows can share named pipes, and names the client's computer only if it is another one."""
    if sys.platform == "win32" and (ask := getattr(ctypes.windll.kernel32, "GetNamedPipeClientComputerNameW", None)):
        name = ctypes.create_unicode_buffer(1024)
        return bool(ask(ctypes.c_void_p(connection.socketDescriptor()), name, ctypes.sizeof(name)))
    return False


class RemoteServer(QObject):
    """GUI thread. Only the first copy to start listens. Make it early: requests wait until `serve` is called."""

    def __init__(self) -> None:
        super().__init__()
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._lock: QLockFile | None = None
        self._watchers: list[QLocalSocket] = []
        self.is_second_copy = False
        self.fault = ""
        try:
            self._listen()
        except OSError as error:
            self.fault = f"{error}."

    def _listen(self) -> None:
        self._lock = QLockFile(str(remote.lock_path()))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone
        if not self._lock.tryLock(0) and self._lock.error() == QLockFile.LockError.LockFailedError:
            self.is_second_copy = True
            return
        QLocalServer.removeServer(remote.address())  # left by a copy that was killed
        if not self._server.listen(remote.address()):
            raise OSError(f"`handcue remote` is off: {self._server.errorString()}")

    def serve(self, handler: Handler) -> None:
        self._server.newConnection.connect(partial(self._accept, handler))
        self._accept(handler)

    def tell_watchers(self, event: object) -> None:
        for connection in list(self._watchers):
            connection.write(json.dumps(event).encode() + b"\n")
            if connection.bytesToWrite() > MAX_UNREAD_BYTES:
                connection.abort()

    def close(self) -> None:
        for connection in list(self._watchers):
            connection.flush()
            connection.abort()
        self._server.close()
        if self._lock:
            self._lock.unlock()

    def _accept(self, handler: Handler) -> None:
        while connection := self._server.nextPendingConnection():
            connection.setReadBufferSize(MAX_REQUEST_BYTES)
            connection.disconnected.connect(connection.deleteLater)
            connection.readyRead.connect(partial(self._answer, connection, handler))
            self._answer(connection, handler)

    def _add_watcher(self, connection: QLocalSocket) -> None:
        connection.readyRead.disconnect()
        connection.disconnected.connect(partial(self._watchers.remove, connection))
        self._watchers.append(connection)

    def _answer(self, connection: QLocalSocket, handler: Handler) -> None:
        if not connection.canReadLine() and connection.bytesAvailable() < MAX_REQUEST_BYTES:
            return
        try:
            if _is_from_network(connection):
                raise HandcueError("only this computer may send commands")
            words = msgspec.json.decode(connection.readAll().data(), type=list[str])
            if words == [remote.WATCH]:
                self._add_watcher(connection)
                return
            answer = handler(words)
        except (ValueError, msgspec.DecodeError):
            answer = {"error": "the request was not understood"}
        except HandcueError as error:
            answer = {"error": str(error)}
        connection.write(json.dumps(answer).encode() + b"\n")
        connection.disconnectFromServer()
