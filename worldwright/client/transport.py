"""Requests that survive a dropped connection, and problem documents as the library's own errors."""

import uuid
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any
from urllib.parse import quote

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from assistant.errors import ModelError
from world_record.errors import ConflictError, InputError, LimitError, NotFoundError, StorageError, WorldwrightError
from worldwright.errors import ForbiddenError, TooManyError, UnauthorizedError, UnreachableError

ATTEMPTS = 3
BINARY = "application/octet-stream"
CONNECT_TIMEOUT_S = 5
_DROPPED = (httpx.NetworkError, httpx.RemoteProtocolError)
_ERRORS = {401: UnauthorizedError, 403: ForbiddenError, 404: NotFoundError, 409: ConflictError, 413: LimitError}


def error_for(status: int, detail: str, retry_after: str = "") -> WorldwrightError:
    if status == 429:
        return TooManyError(detail, int(retry_after) if retry_after.isdecimal() else 1)
    if status in (502, 504):
        return ModelError(detail, status)
    if status == 503:
        return StorageError(detail) if "database" in detail else ModelError(detail, status)
    return _ERRORS.get(status, InputError if status < 500 else WorldwrightError)(detail)


class Transport:
    def __init__(self, url: str, timeout_s: float, token: str | None = None) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self.timeout_s = timeout_s
        if token and not (token.isascii() and token.strip().isprintable()):
            raise InputError("the token holds characters that no token has")
        self.headers = {"Authorization": f"Bearer {token.strip()}"} if token and token.strip() else {}
        if not self.url.startswith(("http://", "https://")):
            raise InputError(f"a server's address starts with http:// or https://, unlike {url!r}")
        try:
            self._http = httpx.Client(
                base_url=self.url, headers=self.headers, timeout=httpx.Timeout(timeout_s, connect=CONNECT_TIMEOUT_S)
            )
        except httpx.InvalidURL as error:
            raise InputError(f"{url!r} is not a server's address: {error}") from None

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: Any) -> httpx.Response:
        return self._request("GET", path, params=_given(query))

    def items(self, path: str, **query: Any) -> list[Any]:
        return list(self.pages(path, **query))

    def download(self, path: str, file: IO[bytes], **query: Any) -> None:
        """A piece at a time, since the file may be larger than memory."""
        response = self._request("GET", path, stream=True, params=_given(query))
        try:
            file.writelines(response.iter_bytes())
        except httpx.TransportError as error:
            raise UnreachableError(f"the download from {self.url} broke off ({error})") from None
        finally:
            response.close()

    def pages(self, path: str, cursor: str | None = None, **query: Any) -> Iterator[dict[str, Any]]:
        while True:
            page = self.get(path, cursor=cursor, **query).json()
            yield from page["items"]
            if not (cursor := page.get("next")):
                return

    def post(self, path: str, idempotency_key: str | None = None, **body: Any) -> Any:
        return self._request("POST", path, headers=_keyed(idempotency_key), json=_given(body)).json()

    def upload(
        self, path: str, content: bytes, media_type: str, /, idempotency_key: str | None = None, **query: Any
    ) -> Any:
        headers = _keyed(idempotency_key) | {"Content-Type": media_type}
        return self._request("POST", path, headers=headers, content=content, params=_given(query)).json()

    def upload_once(self, path: str, content: bytes, media_type: str, /, **query: Any) -> Any:
        """For a route that takes no key, and would do its work again on a retry."""
        headers = {"Content-Type": media_type}
        return self._request("POST", path, attempts=1, headers=headers, content=content, params=_given(query)).json()

    def put(self, path: str, **body: Any) -> Any:
        return self._request("PUT", path, json=_given(body)).json()

    def put_file(self, path: str, content: bytes) -> None:
        self._request("PUT", path, headers={"Content-Type": BINARY}, content=content)

    def delete(self, path: str, idempotency_key: str | None = None) -> None:
        self._request("DELETE", path, headers=_keyed(idempotency_key))

    def _request(
        self, method: str, path: str, *, stream: bool = False, attempts: int = ATTEMPTS, **parts: Any
    ) -> httpx.Response:
        try:
            request = self._http.build_request(method, path, **parts)
        except (TypeError, ValueError, httpx.InvalidURL) as error:
            raise InputError(f"the request cannot be sent: {error}") from None
        retrying = Retrying(
            retry=retry_if_exception_type(_DROPPED),
            stop=stop_after_attempt(attempts),
            wait=wait_exponential(0.1),
            reraise=True,
        )
        try:
            response = retrying(self._http.send, request, stream=stream)
            if not response.is_success:
                response.read()
        except httpx.TransportError as error:
            raise UnreachableError(f"no answer from {self.url} ({error}); is `worldwright serve` running?") from None
        if response.is_success:
            return response
        if "problem+json" not in response.headers.get("content-type", ""):
            raise UnreachableError(f"{self.url} answered {response.status_code}, and not as Worldwright would")
        raise error_for(response.status_code, response.json()["detail"], response.headers.get("retry-after", ""))


def segment(text: str) -> str:
    """One part of a path. Dots are escaped too, or the name ".." would lead to another route."""
    return quote(text, safe="").replace(".", "%2E")


def joined(numbers: Iterable[Any] | None) -> str | None:
    return None if numbers is None else ",".join(map(str, numbers))


def _keyed(idempotency_key: str | None) -> dict[str, str]:
    """Every write carries a key, so that a retry never makes its change twice."""
    return {"Idempotency-Key": idempotency_key or uuid.uuid4().hex}


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    """`account` is the library's label for a local user; a server knows its callers by their tokens."""
    return {name: value for name, value in fields.items() if value is not None and name != "account"}
