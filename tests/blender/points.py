"""Checks points against Blender: its PLY import and export, and the script that plays vertex animation textures.

Usage: python points.py EDDYLINE [PICTURE.png], with PyPI's `bpy`.
"""

import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float32]

SWIRL = """(
    format: 2,
    fps: 24,
    nodes: {
        "id": Formula("points(300 + 20 * frame) + 7 * frame"),
        "at": Formula("0.002 * id * (cos(0.1 * id + time), 0, sin(0.1 * id + time)) + (0, 0.001 * id, 0)"),
        "points": Record(position: From("at"), id: From("id"), velocity: Formula("-2 * at"),
            radius: Formula("0.01 + 0.00003 * id"), colour: Formula("(1, id / 600, 0.1, 1)")),
    },
    outputs: {"points": (value: From("points"))},
)"""
READER = '(format: 2, outputs: {"points": (value: point_cloud(file: "back.ply", up: "z"))})'


def attribute(geometry: Any, name: str, part: str = "value", width: int = 1) -> Numbers:
    data = geometry.attributes[name].data
    values = np.zeros(width * len(data), "f")
    data.foreach_get(part, values)
    return values.reshape(-1, width).squeeze()


def upright(vectors: Numbers) -> Numbers:
    return vectors[:, [0, 2, 1]] * [1, -1, 1]


def check(what: str, found: Numbers, expected: Numbers, tolerance: float = 0) -> None:
    error = np.abs(found - expected).max()
    print(f"{what}: out by {error:.2g}")
    assert error <= tolerance


def check_ply(folder: Path, render: Callable[[str], None]) -> None:
    points = np.load(folder / "a.4.npy")
    bpy.ops.wm.ply_import(filepath=str(folder / "a.4.ply"))
    mesh = bpy.context.object.data
    check("imported position", attribute(mesh, "position", "vector", 3), upright(points["position"]))
    velocity = np.stack([attribute(mesh, f"velocity_{axis}") for axis in "xyz"], 1)
    check("imported velocity", velocity, upright(points["velocity"]))
    check("imported radius", attribute(mesh, "radius"), points["radius"])
    check("imported id", attribute(mesh, "id"), points["id"])
    check("imported colour", attribute(mesh, "Col", "color", 4), points["colour"], 0.005)
    for is_text in (False, True):
        bpy.ops.wm.ply_export(filepath=str(folder / "back.ply"), ascii_format=is_text)
        render("reader.ron -o back.npy")
        back = np.load(folder / "back.npy")
        for name in points.dtype.names:
            check(f"exported {name}", back[name], points[name], 1e-6)
    bpy.data.objects.remove(bpy.context.object)


def check_animation(folder: Path) -> None:
    runpy.run_path(str(folder / "swirl.py"))
    for frame in (0, 4, 9):
        bpy.context.scene.frame_set(1 + frame)
        geometry = bpy.data.objects["swirl"].evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
        cloud, points = geometry.pointcloud, np.load(folder / f"a.{frame}.npy")
        order = attribute(cloud, "radius").argsort()
        position, colour = (attribute(cloud, name, "vector", 3)[order] for name in ("position", "colour"))
        check(f"played position at {frame}", position, upright(points["position"]), 1e-6)
        check(f"played radius at {frame}", attribute(cloud, "radius")[order], points["radius"], 1e-6)
        check(f"played colour at {frame}", colour, points["colour"][:, :3], 1e-3)


def photograph(path: str) -> None:
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(0, -4, 2.2), rotation=(1.13, 0, 0))
    scene.camera, scene.render.engine = bpy.context.object, "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 4, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 400, 300, path
    bpy.ops.render.render(write_still=True)


def main(program: str, picture: str = "") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def render(call: str) -> None:
            subprocess.run([Path(program).resolve(), "render", *call.split()], cwd=folder, check=True)

        (folder / "swirl.ron").write_text(SWIRL)
        (folder / "reader.ron").write_text(READER)
        render("swirl.ron --frames 0-9 --target blender -o a.#.npy -o a.#.ply -o swirl.glb")
        bpy.ops.wm.read_factory_settings(use_empty=True)
        check_ply(folder, render)
        check_animation(folder)
        if picture:
            photograph(picture)


main(*sys.argv[1:])
