"""HTTP requests to a portal."""

import http.client
import ssl
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from . import _json
from ._errors import Unavailable

TIMEOUT_SECONDS = 10
_MAX_REPLY_BYTES = 16 << 20


@dataclass(frozen=True, repr=False)
class Reply:
    status: int
    # Empty unless the reply is a JSON object.
    body: dict[str, Any]


class Http:
    def __init__(self, url: str) -> None:
        self.url = url.strip().rstrip("/")
        parts = urlsplit(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc or set(self.url) & set("?# "):
            raise ValueError("The portal's URL must look like https://approvals.example.com")
        # There is no handler for redirects: what one leads to must neither see the key nor release a call.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.ProxyHandler())
        self._opener.add_handler(urllib.request.HTTPHandler())
        if parts.scheme == "https":
            self._opener.add_handler(urllib.request.HTTPSHandler(context=ssl.create_default_context()))

    def send(self, path: str, headers: Mapping[str, str], body: str | None = None, timeout: float = TIMEOUT_SECONDS) -> Reply:
        """Raises Unavailable for any failure that trying again may cure."""
        request = urllib.request.Request(self.url + path, None if body is None else body.encode(), dict(headers))
        try:
            with self._opener.open(request, timeout=timeout) as response:
                text = response.read(_MAX_REPLY_BYTES)
                if response.length:
                    raise Unavailable("its reply was cut short")
        except http.client.HTTPException as error:
            raise Unavailable(type(error).__name__) from None
        except OSError as error:
            raise Unavailable(str(getattr(error, "reason", error))) from None
        reply = Reply(response.status, _object_in(text))
        if reply.status >= 500 or (reply.status == 429 and reply.body.get("code") != "too_many_pending"):
            retry_after = response.headers.get("Retry-After", "")
            raise Unavailable(f"status {reply.status}", int(retry_after) if retry_after.isdecimal() else 0)
        return reply


def _object_in(text: bytes) -> dict[str, Any]:
    try:
        body = _json.decode(text)
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
