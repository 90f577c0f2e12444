"""A real portal, and a relay in front of it that a test can interrupt at each step. The relay is also the target."""

import http.client
import json
import multiprocessing
import os
import re
import signal
import threading
import uuid
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from countersign import Countersign

SDK = Path(__file__).parents[1]
ROOT = SDK.parents[1]
# Only a test that has already failed waits this long.
PATIENCE = 120

POLICY = """
limits:
  - {name: once, tool: limited, max: 1, per: 1h, over: deny}
rules:
  - {name: forbidden, tool: forbidden, effect: deny}
  - {name: limited, tool: limited, effect: allow}
  - {name: echo, tool: echo, effect: allow}
  - {name: small, tool: refund, when: arguments.amount <= 100, effect: allow}
  - name: large
    tool: refund
    require: [{role: approver}]
    editable: [/amount, /details]
    decide_within: 1h
    use_within: 1h
    audience: refund-service
  - {name: deploy, tool: deploy, require: [{role: approver}]}
"""
SMALL, LARGE = 45, 4500

# Each step at which a process can die, with how often the target has acted once it has been restarted, and what the restart says.
KILLS = [
    ("asked", 1, "paid"),
    ("waiting", 1, "paid"),
    ("released", 0, "may already have taken effect"),
    ("in_flight", 0, "may already have taken effect"),
    ("acted", 1, "may already have taken effect"),
    ("reporting", 1, "may already have taken effect"),
    ("reported", 1, "already ran and succeeded"),
]
ALLOWED_KILLS = KILLS[2:]
DROP = (0, b"")


def request(method, url, body=None, headers=None):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    try:
        connection.request(method, url.removeprefix(f"http://{parts.netloc}"), body, headers or {})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def succeed(method, url, body=None, headers=None):
    status, text = request(method, url, body, headers)
    assert status < 300, text
    return json.loads(text or "null")


class Portal:
    def __init__(self):
        portals = os.environ["COUNTERSIGN_TEST_CONTROL"] + "/portals"
        started = succeed("POST", portals, POLICY)
        self.control = f"{portals}/{started['id']}"
        self.url, self.key, self.admin_key = started["url"], started["client_key"], started["admin_key"]

    def api(self, method, path, body=None, key=None):
        headers = {"Authorization": f"Bearer {key or self.key}", "Content-Type": "application/json"}
        return succeed(method, f"{self.url}/api/v1{path}", body and json.dumps(body), headers)

    def decide(self, approval_id, body):
        return succeed("POST", f"{self.control}/approver/api/v1/approvals/{approval_id}/decisions", body)

    def approve(self, approval_id):
        self.decide(approval_id, '{"decision":"approve"}')

    def deny(self, approval_id):
        self.decide(approval_id, '{"decision":"deny","reason":"Not this customer"}')

    def amend(self, approval_id, edits='{"/amount":4000}'):
        self.decide(approval_id, f'{{"decision":"amend","reason":"No postage","edits":{edits}}}')

    def expire(self, _approval_id):
        succeed("POST", f"{self.control}/advance", "61m")

    def status(self, approval_id):
        return self.api("GET", f"/approvals/{approval_id}")["status"]


class Relay(ThreadingHTTPServer):
    def __init__(self, portal):
        super().__init__(("127.0.0.1", 0), Relayed)
        self.portal, self.url = portal, f"http://127.0.0.1:{self.server_port}"
        self.order = f"ord_{uuid.uuid4().hex[:8]}"
        self.paid, self.attempts, self.requests, self.releases = [], [], [], []
        self.actions = defaultdict(list)

    def on(self, step, *actions):
        """Each action runs once, with the latest request's ID. If it returns a status and a body, they are the reply."""
        self.actions[step].extend(actions)

    def reach(self, step):
        return self.actions[step].pop(0)(self.requests[-1] if self.requests else None) if self.actions[step] else None

    def outcomes(self):
        return [self.portal.api("GET", f"/executions/{release}")["status"] for release in self.releases]

    def amounts(self):
        return [payment["amount"] for payment in self.paid]

    def kill_at(self, step, program, *arguments):
        """Runs a program in a process of its own, until SIGKILL ends it at the step."""
        processes = multiprocessing.get_context("forkserver")
        processes.set_forkserver_preload([program.__module__])
        process = processes.Process(target=with_environment, args=(dict(os.environ), program, *arguments))
        started = threading.Event()

        def kill(_):
            started.wait(PATIENCE)
            process.kill()
            return DROP

        self.actions[step].insert(0, kill)
        process.start()
        started.set()
        process.join(PATIENCE)
        exit_code = process.exitcode
        process.kill()
        assert exit_code == -signal.SIGKILL

    def answer(self, method, path, headers, body):
        if path == "/pay":
            self.paid.append(json.loads(body))
            return self.reach("acted") or (200, b"{}")
        report = json.loads(body)["status"] if path.endswith("/outcome") else None
        before, after = {None: ("", ""), "in_flight": ("starting", "in_flight")}.get(report, ("reporting", "reported"))
        if attempt := path.endswith(("/check", "/consume")):
            self.attempts.append((headers["Attempt-Id"], body))
            before = "asking"
        if early := self.reach("waiting" if "?wait=" in path else "keys" if "jwks" in path else before):
            return early
        status, text = request(method, self.portal.url + path, body, headers)
        if attempt and status == 200:
            after = self.note(self.releases, json.loads(text)["execution_id"], "released")
        elif attempt and json.loads(text)["code"] == "pending":
            after = self.note(self.requests, json.loads(text)["approval_id"], "asked")
        return self.reach(after) or (status, text)

    @staticmethod
    def note(seen, name, step):
        if name not in seen:
            seen.append(name)
        return step


class Relayed(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        # A poll that its caller has left can outlast the portal.
        with suppress(ConnectionError):
            status, text = self.server.answer(self.command, self.path, headers, body)
            if status:
                self.send_response(status)
                self.send_header("Content-Length", len(text))
                self.send_header("Location", "/pay")
                self.end_headers()
                self.wfile.write(text)

    do_GET = do_POST

    def log_message(self, *_):
        pass


def with_environment(environment, program, *arguments):
    os.environ.update(environment)
    program(*arguments)


def pay(order, amount):
    succeed("POST", os.environ["PORTAL_URL"] + "/pay", json.dumps({"order": order, "amount": amount}))
    return f"paid {amount}"


def new_key(_arguments):
    return uuid.uuid4().hex


def impatient():
    return Countersign(retry_for=0)


def run_manual(heading, page="docs/sdks.md", **names):
    """Runs the first example under a heading of the manual."""
    manual = (ROOT / page).read_text()
    exec(re.search(rf"# {heading}\n.*?```python\n(.*?)```", manual, re.DOTALL)[1], {"pay": pay, **names})
