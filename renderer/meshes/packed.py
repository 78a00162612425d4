"""A mesh as it is kept and sent."""

import gzip
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal, Self

Colors = Literal["material", "vertex"]
COARSEST_LEVEL = 5


@dataclass(frozen=True)
class PackedMesh:
    gzipped: bytes
    digest: str

    @classmethod
    def of(cls, glb: bytes) -> Self:
        return cls(gzip.compress(glb, compresslevel=1, mtime=0), blake2b(glb, digest_size=16).hexdigest())

    @property
    def glb(self) -> bytes:
        return gzip.decompress(self.gzipped)

    @property
    def nbytes(self) -> int:
        return len(self.gzipped)
