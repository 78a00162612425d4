"""Requests that survive a dropped connection, and problem documents as the library's own errors."""

import uuid
from collections.abc import Iterator, Mapping
from typing import Any

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from assistant.errors import ModelError
from world_record.errors import ConflictError, InputError, NotFoundError, StorageError, WorldwrightError

ATTEMPTS = 3
CONNECT_TIMEOUT_S = 5
_DROPPED = (httpx.NetworkError, httpx.RemoteProtocolError)


class UnreachableError(WorldwrightError):
    """The server did not answer. A write may have been made; repeat it with the same `idempotency_key`."""


def error_for(status: int, detail: str) -> WorldwrightError:
    if status in (502, 504):
        return ModelError(detail, status)
    if status == 503:
        return StorageError(detail) if "database" in detail else ModelError(detail, status)
    by_status = {404: NotFoundError, 409: ConflictError}
    return by_status.get(status, InputError if status < 500 else WorldwrightError)(detail)


class Transport:
    def __init__(self, url: str, timeout_s: float) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self.timeout_s = timeout_s
        if not self.url.startswith(("http://", "https://")):
            raise InputError(f"a server's address starts with http:// or https://, unlike {url!r}")
        try:
            self._http = httpx.Client(base_url=self.url, timeout=httpx.Timeout(timeout_s, connect=CONNECT_TIMEOUT_S))
        except httpx.InvalidURL as error:
            raise InputError(f"{url!r} is not a server's address: {error}") from None

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: Any) -> httpx.Response:
        return self._request("GET", path, params=_given(query))

    def pages(self, path: str, **query: Any) -> Iterator[dict[str, Any]]:
        cursor = None
        while True:
            page = self.get(path, cursor=cursor, **query).json()
            yield from page["items"]
            if not (cursor := page.get("next")):
                return

    def post(self, path: str, idempotency_key: str | None = None, **body: Any) -> Any:
        """Every write carries a key, so that a retry never makes its change twice."""
        headers = {"Idempotency-Key": idempotency_key or uuid.uuid4().hex}
        return self._request("POST", path, headers=headers, json=_given(body)).json()

    def delete(self, path: str) -> None:
        self._request("DELETE", path, headers={"Idempotency-Key": uuid.uuid4().hex})

    def _request(self, method: str, path: str, **parts: Any) -> httpx.Response:
        try:
            request = self._http.build_request(method, path, **parts)
        except (TypeError, ValueError, httpx.InvalidURL) as error:
            raise InputError(f"the request cannot be sent: {error}") from None
        retrying = Retrying(
            retry=retry_if_exception_type(_DROPPED),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(0.1),
            reraise=True,
        )
        try:
            response = retrying(self._http.send, request)
        except httpx.TransportError as error:
            raise UnreachableError(f"no answer from {self.url} ({error}); is `worldwright serve` running?") from None
        if response.is_success:
            return response
        if "problem+json" not in response.headers.get("content-type", ""):
            raise UnreachableError(f"{self.url} answered {response.status_code}, and not as Worldwright would")
        raise error_for(response.status_code, response.json()["detail"])


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
