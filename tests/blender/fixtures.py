"""Writes the files in tests/fixtures/blender, with where Blender has their points.

Usage: python fixtures.py FOLDER, with PyPI's `bpy`.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from shot import FIRST, LAST, ONE_TAKE, WITH_LENS, Lens, build, export

FRAMES = (FIRST, 11, LAST)
# A place that every camera sees, in Blender's axes.
MARK = Vector((1, 0.5, 1.2))
CAMERAS = {
    "portrait_zoom.fbx": (Lens(size=(180, 320), sensor=24.89, lengths=(16, 28), shift=(0.03, 0.1)), ONE_TAKE),
    "orthographic.fbx": (Lens(orthographic_width=7, shift=(0.08, -0.05)), ONE_TAKE),
    "zoom.glb": (Lens(lengths=(24, 40)), WITH_LENS),
    "orthographic.glb": (Lens(size=(180, 320), orthographic_width=11), {}),
}


def y_up(point: Vector) -> list[float]:
    return [round(value, 5) for value in (point.x, point.z, -point.y)]


def vertices(name: str) -> list[list[float]]:
    posed = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [y_up(posed.matrix_world @ vertex.co) for vertex in posed.data.vertices]


def pose(scene: Any, frame: int) -> dict[str, Any]:
    scene.frame_set(frame)
    rig = bpy.data.objects["Rig"]
    bone = rig.pose.bones["Forearm"]
    return {
        "objects": {each.name: vertices(each.name) for each in scene.objects if each.type == "MESH"},
        "Forearm": [y_up(rig.matrix_world @ end) for end in (bone.head, bone.tail)],
    }


def sightings(scene: Any) -> dict[str, Any]:
    """Where the mark is at each frame, from 0 to 1 across the picture and up it."""
    seen = []
    for frame in FRAMES:
        scene.frame_set(frame)
        seen.append([round(share, 5) for share in world_to_camera_view(scene, scene.camera, MARK).xy])
    return {"size": [scene.render.resolution_x, scene.render.resolution_y], "seen": seen}


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    scene = build(Lens())
    export(folder / "shot.glb")
    export(folder / "shot.fbx")
    export(folder / "z_up_metres.fbx", axis_forward="Y", axis_up="Z", apply_scale_options="FBX_SCALE_ALL", **ONE_TAKE)
    poses = [pose(scene, frame) for frame in FRAMES]
    cameras = dict.fromkeys(("shot.glb", "shot.fbx", "z_up_metres.fbx"), sightings(scene))
    for name, (lens, changes) in CAMERAS.items():
        scene = build(lens)
        for other in [each for each in scene.objects if each != scene.camera]:
            bpy.data.objects.remove(other)
        export(folder / name, **changes)
        cameras[name] = sightings(scene)
    expected = {"frames": FRAMES, "poses": poses, "mark": y_up(MARK), "cameras": cameras}
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
