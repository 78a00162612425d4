"""A glTF scene. The meshes are those of `renderer.meshes`."""

from compiler.contents import contents_of
from renderer.exports.output import Output
from renderer.exports.subject import Subject
from renderer.meshes.export import write_glb
from world_record.catalogue import KINDS

CREATURES_SHARE = 0.1


def write(subject: Subject, output: Output) -> None:
    kinds = [kind.name for kind in KINDS.values() if kind.family == "creature"]
    creatures = {
        item.id: item
        for window in subject.stage(0, CREATURES_SHARE).windows()
        for item in subject.living(contents_of(subject.sources, window, kinds).things, window)
    }
    meshing = subject.stage(CREATURES_SHARE, 1)
    with output.binary(output.name) as file:
        write_glb(
            subject.sources,
            file,
            subject.box,
            creatures=list(creatures.values()),
            about=subject.about,
            keep=subject.owns,
            progress=lambda done, total: meshing.progress(done / total),
        )
    x, y = subject.box.centre
    output.notes.append(
        f"Metres, +Y up and -Z north. The scene's origin is the world's ({x:g}, {y:g}) at sea level; points in "
        "custom properties are the world's own."
    )
