"""The link between the browser and the kernel, as `knnlab start` sets it up."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once.

    Otherwise TCP holds the playground's answer back until the browser has acknowledged the
    kernel's "busy" message, which on Linux adds 40 ms to every move.
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
