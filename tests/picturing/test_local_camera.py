import numpy as np
import pytest

import worldwright
from tests.compiler.making import create
from tests.picturing.looking import view
from tests.serving import RunningServer
from world_record.errors import InputError


def test_a_client_draws_from_its_snapshots_what_the_server_would(studio, hamlet):
    with RunningServer(studio) as running, worldwright.connect(running.url) as server:
        world = server.open(hamlet.id)
        with world.join("Ana", at=(2.5, 3.5), predict=False) as ana:
            cameras = {name: world.camera(name, span=32, size=96) for name in ("reference", "unet")}

            def agree():
                seen = ana.wait(lambda seen: (seen.version, seen.tick) == (hamlet.version, hamlet.tick))
                return all(
                    np.array_equal(camera.picture(seen), view(hamlet, 2.5, 3.5, 32, 96, renderer=name))
                    for name, camera in cameras.items()
                )

            assert agree()
            world.step(12)
            world.edit(create("pit", (8, -3)), create("tower", (-4, 12)))
            assert agree()
            with pytest.raises(InputError, match="area of interest"):
                cameras["unet"].picture(ana.view(), at=(900, 0))
