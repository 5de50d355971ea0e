"""A server on loopback that passes everything to Dovecot, except what a provider does otherwise."""

import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import replace


class Provider:
    """Set `on_command` and `on_reply` to change lines. A command's hook may `answer` it itself."""

    def __init__(self, mail):
        self._dovecot = mail.dovecot
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.server = replace(mail.server, port=self._listener.getsockname()[1])
        self.on_command = self.on_reply = lambda line: line
        self.commands, self.size = [], 0
        self._sending = threading.Lock()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    def answer(self, command, words):
        """Gives what to pass on to Dovecot, which is nothing."""
        self._send(b"%b %b\r\n" % (command.split()[0], words))
        return b""

    def offer(self, capability):
        rewrite = self.on_reply
        self.on_reply = lambda line: rewrite(line).replace(b"IMAP4rev1", b"IMAP4rev1 " + capability)

    def _accept(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._dovecot.root / "server.pem")
        with suppress(OSError):
            while True:
                self._serve(context.wrap_socket(self._listener.accept()[0], server_side=True))

    def _serve(self, client):
        self._client = client
        upstream = socket.create_connection(("127.0.0.1", self._dovecot.starttls_port))
        replies = threading.Thread(target=self._relay, args=[upstream], daemon=True)
        replies.start()
        with client, upstream, suppress(OSError):
            for line in client.makefile("rb"):
                self.commands.append(line)
                self.size += len(line)
                upstream.sendall(self.on_command(line))
            upstream.shutdown(socket.SHUT_RDWR)
            replies.join()

    def _relay(self, upstream):
        with suppress(OSError):
            for line in upstream.makefile("rb"):
                self._send(self.on_reply(line))

    def _send(self, data):
        with self._sending:
            self.size += len(data)
            self._client.sendall(data)
