"""A short shot, built in Blender, with each way that a mesh or a camera can move."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

FPS = 24
FIRST, LAST = 1, 25
# Export settings: for FBX, the scene's own timeline; for glTF, keys on a lens.
ONE_TAKE: dict[str, Any] = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
WITH_LENS: dict[str, Any] = {"export_animation_mode": "SCENE", "export_pointer_animation": True}


@dataclass(frozen=True)
class Lens:
    """A camera's settings, and its picture's size."""

    size: tuple[int, int] = (320, 180)
    sensor: float = 36
    lengths: tuple[float, float] = (35, 35)
    shift: tuple[float, float] = (0, 0)
    orthographic_width: float | None = None


def key(owner: Any, path: str, values: Mapping[int, Any]) -> None:
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def added(name: str) -> Any:
    bpy.context.object.name = name
    return bpy.context.object


def add_crate() -> None:
    """Its parent's uneven scale shears it."""
    bpy.ops.object.empty_add(scale=(1, 1, 1))
    crane = added("Crane")
    crane.scale = (1.4, 0.7, 1)
    key(crane, "location", {FIRST: (-1.8, 0, 0.5), LAST: (-1.5, 0.6, 1.1)})
    key(crane, "rotation_euler", {FIRST: (0, 0.2, 0), LAST: (0.3, 0, 1.2)})
    # An action need not be named after its object.
    crane.animation_data.action.name = "Swing"
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0.2, 0, 0.1), rotation=(0.4, 0.3, 0.6))
    crate = added("Caisse à thé")
    crate.scale, crate.parent = (0.9, 0.5, 0.7), crane


def add_arm() -> None:
    """A column on two bones, which share its middle."""
    bpy.ops.object.armature_add(location=(0, 0.2, 0), enter_editmode=True)
    rig = added("Rig")
    upper, fore = rig.data.edit_bones[0], rig.data.edit_bones.new("Forearm")
    upper.name, fore.head, fore.tail, fore.parent = "Upper arm", (0, 0, 1), (0, 0, 2), upper
    bpy.ops.object.mode_set(mode="OBJECT")

    heights, square = (0, 0.7, 1, 1.3, 2), ((-0.2, -0.2), (0.2, -0.2), (0.2, 0.2), (-0.2, 0.2))
    sides = [(i, i // 4 * 4 + (i + 1) % 4, i // 4 * 4 + (i + 1) % 4 + 4, i + 4) for i in range(16)]
    mesh = bpy.data.meshes.new("Arm")
    mesh.from_pydata([(x, y, z) for z in heights for x, y in square], [], [*sides, (3, 2, 1, 0), (16, 17, 18, 19)])
    arm = bpy.data.objects.new("Arm", mesh)
    bpy.context.collection.objects.link(arm)
    arm.parent = arm.modifiers.new("Skin", "ARMATURE").object = rig
    for name, weights in {"Upper arm": (1, 0.8, 0.5, 0.2, 0), "Forearm": (0, 0.2, 0.5, 0.8, 1)}.items():
        group = arm.vertex_groups.new(name=name)
        for ring, weight in enumerate(weights):
            group.add(range(4 * ring, 4 * ring + 4), weight, "REPLACE")
    for bone, turn in zip(rig.pose.bones, ((0.2, 0.5, 0.2), (0.3, 0, -1.1)), strict=True):
        bone.rotation_mode = "XYZ"
        key(bone, "rotation_euler", {FIRST: (0, 0, 0), LAST: turn})


def add_bud() -> None:
    """A shape key opens it."""
    bpy.ops.mesh.primitive_cube_add(size=0.6, location=(2, -0.2, 0.3))
    bud = added("Bud")
    bud.shape_key_add(name="Basis")
    opened = bud.shape_key_add(name="Open")
    for point in opened.data:
        if point.co.z > 0:
            point.co = (1.8 * point.co.x, 1.5 * point.co.y, 0.8)
    key(opened, "value", {FIRST: 0, LAST: 1})


def add_camera(lens: Lens) -> None:
    bpy.ops.object.camera_add()
    camera = bpy.context.scene.camera = added("Camera")
    key(camera, "location", {FIRST: (-1, -7, 2.5), LAST: (2, -6, 3)})
    key(camera, "rotation_euler", {FIRST: (1.35, 0.15, -0.15), LAST: (1.25, -0.3, math.radians(22))})
    settings = camera.data
    settings.sensor_width, settings.lens = lens.sensor, lens.lengths[0]
    settings.shift_x, settings.shift_y = lens.shift
    if lens.lengths[0] != lens.lengths[1]:
        key(settings, "lens", dict(zip((FIRST, LAST), lens.lengths, strict=True)))
    if lens.orthographic_width:
        settings.type, settings.ortho_scale = "ORTHO", lens.orthographic_width


def build(lens: Lens) -> Any:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end, scene.render.fps = FIRST, LAST, FPS
    scene.render.resolution_x, scene.render.resolution_y = lens.size
    add_crate()
    add_arm()
    add_bud()
    add_camera(lens)
    scene.frame_set(FIRST)
    return scene


def export(path: Path, **changes: Any) -> None:
    """With Blender's own defaults, but that glTF is asked for the cameras."""
    if path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), **changes)
    else:
        bpy.ops.export_scene.gltf(filepath=str(path), export_cameras=True, **changes)
