import socket
from contextlib import closing

from streamer.server.listener import Listener
from streamer.settings.server import ServerSettings


def test_small_messages_do_not_wait_to_be_sent_together():
    with (
        closing(Listener(ServerSettings(port=0))) as listener,
        socket.create_connection(listener.socket.getsockname()),
        listener.socket.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
