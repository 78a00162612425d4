"""What `worldwright serve` prints first."""

import socket

from api.operating.secrecy import without_secrets
from api.operating.settings import Settings
from worldwright.studio import Studio
from worldwright.world import World

UNENCRYPTED = "tokens cross the network unencrypted; give --tls-cert and --tls-key, or serve behind an HTTPS proxy"


def welcome(settings: Settings, port: int, studio: Studio, world: World, *, with_tokens: bool) -> str:
    listening = address_of(settings, port)
    address = settings.public_url or listening
    rows = {
        "Try typing": '"build a bridge over the river"',
        "World": f"{world.name!r}, with the id {world.id}",
        "Database": without_secrets(studio.database),
        "Access": "with a token (worldwright tokens --help)" if with_tokens else "this machine only, without tokens",
        "REST API": f"{address}/docs",
        "MCP": f"{address}/mcp",
    }
    if settings.public_url:
        rows["Listening"] = listening
    if is_unencrypted(settings):
        rows["Warning"] = UNENCRYPTED
    table = "\n".join(f"  {label + ':':<12}{text}" for label, text in rows.items())
    return f"Open the editor:  {address}/?world={world.id}\n\n{table}\n\nCtrl+C stops the server."


def address_of(settings: Settings, port: int) -> str:
    host = socket.gethostname() if settings.host in ("0.0.0.0", "::", "") else settings.host
    return f"{'https' if settings.tls_cert else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"


def is_unencrypted(settings: Settings) -> bool:
    return settings.is_exposed and not (settings.tls_cert or (settings.public_url or "").startswith("https:"))
