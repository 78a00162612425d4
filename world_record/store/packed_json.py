"""A column of JSON that is long, never searched and much alike from row to row."""

import json
import zlib
from typing import Any

from sqlalchemy import Dialect, LargeBinary, TypeDecorator

from world_record.store.engines import compact_json

# Stored rows can be read only with these very bytes, so they must never change.
_PHRASES = (
    b'{"op":"raise_ground","radius":"rise":{"op":"remove","id":"{"op":"update","id":"path":[["order":{"action":"'
    b'"height":"width":"material":"species":"heading":"color":"Removed the Changed the Moved the '
    b'"removed":["updated":["'
    b'{"verb":"remove","{"verb":"move","{"verb":"order","{"verb":"change","arguments":[{"role":"target","choice":"none",'
    b'"phrase":"{"role":"look","choice":"none","phrase":"{"role":"distance","choice":"none","phrase":"'
    b'{"status":"applied","message":"Added a at (, ).","version":,"created":["],"tiles":[[]],"decision":'
    b'{"meaning":{"type":"act","actions":[{"verb":"create","arguments":[{"role":"thing","choice":"none","phrase":"a '
    b'"},{"role":"place","choice":"at","phrase":"here"}]}]}},'
    b'"edits":[{"op":"create","kind":"","name":null,"at":[],"radius":null,"attributes":{"'
)
_RAW_DEFLATE = -15


class PackedJson(TypeDecorator[Any]):
    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        packer = zlib.compressobj(wbits=_RAW_DEFLATE, zdict=_PHRASES)
        return packer.compress(compact_json(value).encode()) + packer.flush()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        if value is None:
            return None
        try:
            return json.loads(zlib.decompressobj(_RAW_DEFLATE, _PHRASES).decompress(value))
        except zlib.error as error:
            raise ValueError(f"a stored value is damaged: {error}") from None
