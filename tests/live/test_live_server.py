"""lucidgc metrics --listen. Every server here is on a loopback port of its own."""

import contextlib
import os
import resource
import socket
import unittest
from http.client import HTTPConnection

from live_case import FAILED, PATIENCE_SECONDS, USAGE, LiveCase, samples_of

LOOPBACK = "127.0.0.1"


def fetch(port: int, path: str = "/metrics", method: str = "GET", host: str = LOOPBACK) -> tuple[int, str]:
    with contextlib.closing(HTTPConnection(host, port, timeout=PATIENCE_SECONDS)) as connection:
        connection.request(method, path)
        response = connection.getresponse()
        return response.status, response.read().decode()


def has_ipv6_loopback() -> bool:
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


class Serving(LiveCase):
    def connect(self, port: int, text: bytes = b"") -> socket.socket:
        client = socket.create_connection((LOOPBACK, port), PATIENCE_SECONDS)
        self.addCleanup(client.close)
        with contextlib.suppress(ConnectionError):
            client.sendall(text)
        return client

    def test_each_scrape_is_what_the_command_prints_then(self) -> None:
        for subject in self.subjects():
            _, _, port = self.serve(subject.pid)
            for path in ("/metrics", "/", "/metrics?name=x"):
                subject.tell("collect")
                self.assertEqual(fetch(port, path), (200, self.lucidgc("metrics", subject.pid)))

    def test_head_has_the_headers_alone(self) -> None:
        _, _, port = self.serve(self.subject().pid)
        with self.connect(port, b"HEAD /metrics HTTP/1.1\r\nHost: x\r\n\r\n").makefile("rb") as stream:
            headers, body = stream.read().decode().split("\r\n\r\n")
        self.assertEqual(body, "")
        self.assertIn("Content-Type: text/plain; version=0.0.4", headers)
        self.assertIn(f"Content-Length: {len(fetch(port)[1])}\r\n", headers)

    def test_other_requests_are_refused(self) -> None:
        _, _, port = self.serve(self.subject().pid)
        self.assertEqual((fetch(port, "/other")[0], fetch(port, method="POST")[0]), (404, 405))

    def test_slow_rude_and_senseless_clients_hold_nobody_up(self) -> None:
        _, _, port = self.serve(self.subject().pid)
        slow = self.connect(port, b"GET /metrics HT")
        for _ in range(100):
            self.connect(port)
        for text in (bytes(range(256)) * 4, b"\r\n\r\n", b"GET /" + b"x" * 200_000, b"GET * HTTP/1.1\r\n\r\n",
                     b"GET / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n",
                     b"GET / HTTP/1.1\r\n\r\n" * 500):
            self.connect(port, text)
            self.connect(port, text).close()
        self.assertEqual(fetch(port)[0], 200)
        slow.sendall(b"TP/1.0\r\n\r\n")
        self.assertIn(b" 200 OK", slow.recv(100))

    def test_it_recovers_from_a_lack_of_descriptors(self) -> None:
        server, _, port = self.serve(self.subject().pid)
        fetch(port)
        resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (32, 32))
        clients = [self.connect(port) for _ in range(50)]
        self.eventually(lambda: len(os.listdir(f"/proc/{server.pid}/fd")) == 32)
        clients[0].sendall(b"GET / HTTP/1.0\r\n\r\n")
        self.assertIn(b" 200 OK", clients[0].recv(100))
        for client in clients:
            client.close()
        self.assertEqual(fetch(port)[0], 200)

    def test_it_follows_the_process_through_exec_and_ends_with_it(self) -> None:
        subject = self.subject()
        server, _, port = self.serve(subject.pid)
        first = samples_of(fetch(port)[1])["lucidgc_start_time_seconds"]
        subject.tell("exec shell")
        status, text = fetch(port)
        self.assertEqual((status, "no lucidgc collector" in text), (503, True))
        subject.tell("go on")
        self.assertNotEqual(samples_of(fetch(port)[1])["lucidgc_start_time_seconds"], first)
        self.connect(port)
        subject.finish()
        self.assertEqual(server.finish(), (0, "", ""))


class Addresses(LiveCase):
    def test_a_port_alone_and_localhost_mean_loopback(self) -> None:
        subject = self.subject()
        for address in ("0", ":0", "localhost:0", "127.0.0.1:0"):
            _, host, port = self.serve(subject.pid, address)
            self.assertEqual(host, LOOPBACK)
            self.assertEqual(fetch(port)[0], 200)

    def test_ipv6_is_served_where_it_exists(self) -> None:
        subject = self.subject()
        if has_ipv6_loopback():
            _, host, port = self.serve(subject.pid, "[::1]:0")
            self.assertEqual(host, "::1")
            self.assertEqual(fetch(port, host=host)[0], 200)
        else:
            self.assert_stops(FAILED, "choose another address", "metrics", subject.pid, "--listen=[::1]:0")

    def test_a_port_that_is_taken_is_refused(self) -> None:
        subject = self.subject()
        _, _, port = self.serve(subject.pid)
        for host in (LOOPBACK, "localhost"):
            self.assert_stops(FAILED, "already in use", "metrics", subject.pid, f"--listen={host}:{port}")

    def test_wrong_addresses(self) -> None:
        for address, message in (("", "needs a value"), ("localhost", "port"), ("127.0.0.1:", "port"),
                                 ("127.0.0.1", "port"), ("[::1]", "port"), ("localhost:65536", "65535"),
                                 ("::1", "brackets"), ("::1:9100", "brackets"), ("[]:0", "brackets"),
                                 ("127.1:0", "whole IPv4"), ("x" * 2000 + ":0", "too long")):
            self.assert_stops(USAGE, message, "metrics", os.getpid(), "--listen", address)


if __name__ == "__main__":
    unittest.main()
