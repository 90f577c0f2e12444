import os
import shutil
import subprocess
import sys
import venv

from harness import PATIENCE, SDK


def test_the_example_runs_from_the_installed_package_with_no_other(portal, relay, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=PATIENCE)

    shutil.copytree(SDK, tmp_path / "source")
    shutil.copy(SDK / "examples/deploy.py", tmp_path)
    venv.create(tmp_path / "venv", symlinks=True)
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    installed = run(
        sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", packages, "./source"
    )
    assert installed.returncode == 0, installed.stderr
    shutil.rmtree(tmp_path / "source")
    assert (packages / "countersign/py.typed").exists()

    relay.on("waiting", portal.approve, portal.deny)
    first, again, denied = (run("venv/bin/python", "deploy.py", version) for version in ("v1", "v1", "v2"))
    assert first.stdout == f"Deployed v1 to prod, with the idempotency key {relay.releases[0]}\n"
    assert first.stderr == f"Waiting for approval: {portal.url}/approvals/{relay.requests[0]}\n"
    assert (again.returncode, again.stdout) == (0, "This call already ran and succeeded. Do not repeat it.\n")
    assert (denied.returncode, denied.stdout) == (1, "")
    assert "Not this customer" in denied.stderr
    assert relay.outcomes() == ["succeeded"]
