import socket
from contextlib import closing

from streamer.server.listener import Listener


def test_small_messages_do_not_wait_to_be_sent_together():
    with (
        closing(Listener("127.0.0.1", 0, 0)) as listener,
        socket.create_connection(listener.socket.getsockname()),
        listener.socket.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_busy_default_port_gives_way():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with closing(Listener("127.0.0.1", None, port)) as listener:
            assert listener.port != port
