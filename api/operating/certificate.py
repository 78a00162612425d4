"""Checks the TLS settings before the server starts, where a fault would be a traceback."""

import ssl

from api.operating.settings import Settings
from world_record.errors import InputError


def check_certificate(settings: Settings) -> None:
    if settings.tls_cert is None:
        if settings.tls_key:
            raise InputError("--tls-key needs --tls-cert")
        return
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError as error:
        raise InputError(
            f"--tls-cert and --tls-key must name a PEM certificate and its unencrypted key ({error.strerror})"
        ) from None
