"""Checks surfaces against Blender: the manual's script that plays a sequence, its importers, and a level set.

Usage: python surfaces.py EDDYLINE [PICTURE.png], with PyPI's `bpy`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

# isort: split
import bmesh  # It is there only once `bpy` has been imported.

Numbers = NDArray[np.float32]

# A ball that moves and shrinks, and is gone at frame 10. Its velocity is twice the position.
BALL = """(
    format: 2,
    fps: 10,
    nodes: {"place": grid(field: position(), size: (64, 48, 48), width: 4, origin: (-2, 0, -1))},
    outputs: {
        "surface": (value: Formula("length(place - (time - 0.5, 1.5, 0.5)) - (1 - time)"), role: Distance),
        "velocity": (value: Formula("2 * place")),
        "colour": (value: Formula("(0.2, place.y / 3, 0.8, 1)")),
    },
)"""
MANUAL = Path(__file__).parents[2] / "docs" / "engines.md"


def attribute(mesh: Any, name: str, part: str = "vector", width: int = 3) -> Numbers:
    data = mesh.attributes[name].data
    values = np.zeros(width * len(data), "f")
    data.foreach_get(part, values)
    return values.reshape(-1, width)


def check(what: str, found: Any, expected: Any, tolerance: float) -> None:
    error = np.abs(np.asarray(found) - expected).max()
    print(f"{what}: out by {error:.2g}")
    assert error <= tolerance


def check_ball(what: str, item: Any, frame: int, velocity: str = "") -> None:
    mesh, whole = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data, bmesh.new()
    whole.from_mesh(mesh)
    whole.transform(item.matrix_world)
    assert all(edge.is_manifold and edge.is_contiguous for edge in whole.edges)
    radius, places = 1 - frame / 10, np.array([vertex.co for vertex in whole.verts])
    outwards = (places - [frame / 10 - 0.5, -0.5, 1.5]) / radius
    check(f"{what}, volume at {frame}", whole.calc_volume(signed=True) / (4 / 3 * np.pi * radius**3), 1, 0.015)
    check(f"{what}, radius at {frame}", np.linalg.norm(outwards, axis=1), 1, 0.01)
    if velocity:
        check(f"{what}, velocity at {frame}", attribute(mesh, velocity), 2 * places, 1e-5)
        normals = np.array([normal.vector for normal in mesh.corner_normals])
        check(f"{what}, normals at {frame}", normals, outwards[[corner.vertex_index for corner in mesh.loops]], 0.02)


def check_sequence(folder: Path) -> None:
    script = MANUAL.read_text(encoding="utf-8").split("### A sequence in Blender")[1].split("```")[1]
    exec(script.removeprefix("python").replace("//liquid", f"{folder.as_posix()}/liquid"), {})
    liquid = bpy.data.objects["liquid"]
    for frame in (0, 5, 10, 2):
        bpy.context.scene.frame_set(frame)
        if frame == 10:
            assert not liquid.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
        else:
            check_ball("played", liquid, frame, "velocity")


def check_imports(folder: Path) -> None:
    bpy.ops.import_scene.gltf(filepath=str(folder / "a.2.glb"))
    check_ball("glTF", bpy.context.object, 2, "_VELOCITY")
    bpy.data.objects.remove(bpy.context.object)
    bpy.ops.import_scene.gltf(filepath=str(folder / "a.10.glb"))
    assert bpy.context.object.type == "EMPTY"
    bpy.ops.wm.obj_import(filepath=str(folder / "a.2.obj"))
    item = bpy.context.object
    check_ball("OBJ", item, 2)
    check("OBJ, colour", attribute(item.data, "Color", "color", 4)[:, [0, 2]], [0.2, 0.8], 1e-3)
    bpy.data.objects.remove(item)


def check_level_set(folder: Path) -> None:
    bpy.ops.object.volume_import(filepath=str(folder / "a.2.vdb"), use_sequence_detection=False)
    volume = bpy.context.object
    item = bpy.data.objects.new("meshed", bpy.data.meshes.new("meshed"))
    bpy.context.collection.objects.link(item)
    mesher = item.modifiers.new("mesh", "VOLUME_TO_MESH")
    mesher.object, mesher.grid_name, mesher.threshold = volume, "surface", 0
    check_ball("level set", item, 2)
    bpy.data.objects.remove(item)
    bpy.data.objects.remove(volume)


def photograph(path: str) -> None:
    scene = bpy.context.scene
    bpy.ops.object.light_add(type="SUN", rotation=(0.8, 0, 0.6))
    bpy.ops.object.camera_add(location=(0, -6, 1.5), rotation=(np.pi / 2, 0, 0))
    scene.camera, scene.render.engine, scene.render.use_motion_blur = bpy.context.object, "CYCLES", True
    scene.render.fps, scene.cycles.samples, scene.cycles.use_denoising = 10, 8, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 320, 240, path
    bpy.ops.render.render(write_still=True)


def main(program: str, picture: str = "") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "ball.ron").write_text(BALL)
        files = ["surface,velocity=liquid.####.ply", "surface,velocity=a.#.glb", "surface,colour=a.#.obj", "a.#.vdb"]
        call = [Path(program).resolve(), "render", "ball.ron", "--frames", "0-10", "--target", "blender"]
        subprocess.run([*call, *(word for file in files for word in ("-o", file))], cwd=folder, check=True)
        bpy.ops.wm.read_factory_settings(use_empty=True)
        check_sequence(folder)
        check_imports(folder)
        check_level_set(folder)
        if picture:
            photograph(picture)


main(*sys.argv[1:])
