"""Checks that a shot from Blender lines up with Blender's own render of it.

Usage: python line_up.py EDDYLINE FOLDER [CASE...], with PyPI's `bpy`. The exports and the pictures are left in FOLDER.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from shot import FIRST, FPS, LAST, ONE_TAKE, WITH_LENS, Lens, build, export

Mask = NDArray[np.bool_]

FRAMES = range(FIRST, LAST + 1, 8)
BOTH: dict[str, dict[str, Any]] = {"glb": {}, "fbx": {}}
# Each case's lens, and the formats that can hold it, with what must be changed in their export settings.
CASES: dict[str, tuple[Lens, dict[str, dict[str, Any]]]] = {
    "plain": (Lens(), BOTH),
    "sensor": (Lens(size=(240, 180), sensor=24.89, lengths=(21, 21)), BOTH),
    "shift": (Lens(shift=(0.08, -0.05)), {"fbx": {}}),
    "zoom": (Lens(lengths=(24, 40)), {"glb": WITH_LENS, "fbx": {}}),
    "portrait": (Lens(size=(180, 320), lengths=(22, 22)), BOTH),
    "portrait_shift": (Lens(size=(180, 320), lengths=(22, 22), shift=(0.03, 0.1)), {"fbx": {}}),
    "orthographic": (Lens(orthographic_width=7), BOTH),
    "orthographic_portrait": (Lens(size=(180, 320), orthographic_width=11), BOTH),
    "orthographic_shift": (Lens(orthographic_width=7, shift=(0.08, -0.05)), {"fbx": {}}),
    "one_take": (Lens(), {"fbx": ONE_TAKE}),
}
GRAPH = """(
    format: 2,
    parameters: {"file": (type: Mesh), "size": (type: Size)},
    nodes: {
        "shot": scene(file: Param("file")),
        "picture": stage(density: grid(size: (4, 4, 4)), meshes: From("shot"),
            camera: scene_camera(scene: From("shot")),
            transparent: true, size: Param("size")),
    },
    outputs: {"image": (value: From("picture.linear"))},
)"""


def by_blender(scene: Any, frame: int, path: Path) -> Mask:
    """The pixels whose centres are covered, bottom row first."""
    scene.render.engine, scene.render.film_transparent, scene.render.filepath = "CYCLES", True, str(path)
    scene.cycles.samples, scene.cycles.filter_width, scene.cycles.use_denoising = 1, 0.01, False
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True)
    picture = bpy.data.images.load(str(path))
    return np.array(picture.pixels[:]).reshape(picture.size[1], picture.size[0], 4)[..., 3] > 0.5


def by_eddyline(command: str, file: Path, lens: Lens) -> list[Mask]:
    graph, pictures = file.with_name("shot.ron"), f"{file}.##.npy"
    graph.write_text(GRAPH)
    settings = [f"--set=file={file}", f"--set=size={lens.size[0]},{lens.size[1]}", f"--set=fps={FPS}"]
    frames = f"--frames=0-{LAST - FIRST}x{FRAMES.step}"
    subprocess.run([command, "render", graph, *settings, frames, "-o", pictures], check=True)
    return [np.load(pictures.replace("##", f"{frame - FIRST:02}"))[..., 3] > 0.5 for frame in FRAMES]


def edge_error(ours: Mask, theirs: Mask) -> float:
    """How far it can be from a pixel of ours to the nearest of theirs that is covered alike, or the other way round."""
    errors = [0.0]
    for y, x in np.argwhere(ours != theirs)[:: max(1, int((ours != theirs).sum()) // 200)]:
        for one, other in ((ours, theirs), (theirs, ours)):
            alike = np.argwhere(other == one[y, x])
            errors.append(np.abs(alike - (y, x)).max(axis=1).min(initial=max(ours.shape)))
    return float(max(errors))


def main(command: str, folder: Path, cases: list[str]) -> bool:
    folder.mkdir(parents=True, exist_ok=True)
    rows, worst = [], 0.0
    for case in cases or CASES:
        lens, formats = CASES[case]
        scene = build(lens)
        for extension, changes in formats.items():
            export(folder / f"{case}.{extension}", **changes)
        theirs = [by_blender(scene, frame, folder / f"{case}.{frame}.png") for frame in FRAMES]
        for extension in formats:
            pairs = list(zip(by_eddyline(command, folder / f"{case}.{extension}", lens), theirs, strict=True))
            error = max(edge_error(*pair) for pair in pairs)
            differing, covered = sum((a != b).sum() for a, b in pairs), sum(mask.sum() for mask in theirs)
            rows.append(f"{case}.{extension}: {differing} of {covered} pixels differ, by at most {error:.0f}")
            worst = max(worst, error)
    print(*rows, sep="\n")
    return worst <= 1


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1], Path(sys.argv[2]).resolve(), sys.argv[3:]))
