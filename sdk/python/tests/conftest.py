import os
import threading

import pytest

pytest.register_assert_rewrite("harness")
from harness import SDK, Portal, Relay, succeed  # noqa: E402

# For the processes that tests kill.
os.environ["PYTHONPATH"] = os.pathsep.join([str(SDK / "src"), str(SDK / "tests")])
os.environ |= {"no_proxy": "127.0.0.1", "OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false"}


@pytest.fixture(scope="module")
def portal():
    portal = Portal()
    yield portal
    succeed("DELETE", portal.control)


@pytest.fixture
def relay(portal, monkeypatch):
    with Relay(portal) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("PORTAL_URL", relay.url)
        monkeypatch.setenv("PORTAL_CLIENT_KEY", portal.key)
        yield relay
        relay.shutdown()
