"""Deploys only once a person has approved. Needs PORTAL_URL and PORTAL_CLIENT_KEY.

    python deploy.py v1.4.2

Stop it at any point and run it again: each version is deployed at most once.
"""

import sys

from countersign import AlreadyRan, Countersign, CountersignError, current_release

countersign = Countersign()


@countersign.gate(run_id="deployments", operation_key=lambda call: f"{call['env']}/{call['version']}")
def deploy(version: str, env: str = "prod") -> None:
    print(f"Deployed {version} to {env}, with the idempotency key {current_release().idempotency_key}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python deploy.py VERSION")
    try:
        deploy(sys.argv[1])
    except AlreadyRan as done:
        print(done)
    except CountersignError as error:
        sys.exit(str(error))
