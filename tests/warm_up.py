"""Compiles the kernels and fetches the models, which are then cached for every test."""

import tempfile

import worldwright

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, worldwright.Studio(f"{folder}/worlds.db") as studio:
        world = studio.create("Warm", seed=7)
        world.say("put a guard here", cursor=(10, 10))
        world.step(15)
        world.mesh(0, 0)
        world.view(0, 0, 32, 64)
