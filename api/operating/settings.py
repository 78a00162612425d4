"""A server's settings. A flag counts above the environment, and the environment above the file."""

import ipaddress
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings

from world_record.errors import InputError, fault_message

ENV_PREFIX = "WORLDWRIGHT_"
REQUESTS_PER_MINUTE = 12_000
"""Room for the editor, which fetches every tile in sight anew at each step through the history."""


class Settings(BaseSettings, env_prefix=ENV_PREFIX, env_ignore_empty=True, frozen=True):
    """None leaves the choice to the library, or to circumstances. docs/deployment.md describes each."""

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    public_url: str | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    access: Literal["auto", "tokens", "open"] = "auto"

    db: str | None = Field(None, repr=False)
    model: str | None = None
    model_timeout: float | None = Field(None, gt=0, le=3_600)
    adapter: Path | None = None
    planner_model: str | None = None
    kinds: Path | None = None
    cache_mb: int | None = Field(None, ge=16)
    engine: Literal["learned", "reference"] = "learned"

    requests_per_minute: int | None = Field(None, ge=0)
    connections: int = Field(1_000, ge=1)
    connections_per_person: int = Field(200, ge=1)
    body_mb: int = Field(4, ge=1)
    upload_mb: int = Field(256, ge=1)
    model_calls_per_day: int | None = Field(None, ge=0)
    model_tokens_per_day: int | None = Field(None, ge=0)

    log_level: Literal["debug", "info", "warning", "error"] | None = None
    log_format: Literal["json", "text"] | None = None

    @field_validator("access", "engine", "log_level", "log_format", mode="before")
    @classmethod
    def _in_any_case(cls, choice: Any) -> Any:
        return choice.strip().lower() if isinstance(choice, str) else choice

    @field_validator("public_url")
    @classmethod
    def _an_origin(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip().lower())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.username:
            raise ValueError("give the address that people open, without a path, such as https://worlds.example")
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if parts.port == usual_port else parts.netloc}"

    @property
    def is_exposed(self) -> bool:
        """Whether other machines can reach the server, directly or through a proxy."""
        return not is_loopback(self.host) or self.public_url is not None

    def for_studio(self) -> dict[str, Any]:
        names = {"db", "model", "model_timeout", "adapter", "planner_model", "cache_mb", "engine"}
        return self.model_dump(include=names | {"model_calls_per_day", "model_tokens_per_day"})


def settings_with(**flags: Any) -> Settings:
    """A flag that is None was not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        source = f"--{name.replace('_', '-')}" if name in given else ENV_PREFIX + name.upper()
        raise InputError(f"{source}: {fault_message(fault)}") from None


def is_loopback(host: str) -> bool:
    """No name is looked up: what a name points to can change."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower().rstrip(".") == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
