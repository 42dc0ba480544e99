"""Makes `runner.glb`: a skinned mannequin that runs on the spot, towards -y, at a pace of 4 m/s."""

from collections.abc import Sequence
from math import cos, radians, tau

import bpy
import numpy as np
from mathutils import Quaternion

from clay import Array, Clay, begin, egg, export, limb, scene_object, vector

FRAMES = 21

# The left side at rest. The arms hang this many degrees from the body.
SPREAD = 28
ARM = vector((np.sin(radians(SPREAD)), 0, -np.cos(radians(SPREAD))))
SHOULDER = vector((0.185, 0.01, 1.455))
ELBOW, WRIST, KNUCKLES = (SHOULDER + reach * ARM for reach in (0.3, 0.56, 0.66))
HIP, KNEE, ANKLE = vector((0.088, 0, 0.94)), vector((0.105, -0.01, 0.51)), vector((0.115, 0.02, 0.08))
BALL, TOE = vector((0.122, -0.115, 0.025)), vector((0.124, -0.18, 0.02))
FORWARD = vector((0, -1, 0))

# Each bone's parent, head and tail.
TRUNK = {
    "Hips": ("", (0, 0, 0.94), (0, 0, 1.07)),
    "Spine": ("Hips", (0, 0, 1.07), (0, 0, 1.24)),
    "Chest": ("Spine", (0, 0, 1.24), (0, 0.015, 1.5)),
    "Neck": ("Chest", (0, 0.015, 1.5), (0, 0, 1.61)),
    "Head": ("Neck", (0, 0, 1.61), (0, 0, 1.8)),
}
SIDE = {
    "Collar": ("Chest", vector((0.03, 0.01, 1.47)), SHOULDER),
    "Arm": ("Collar", SHOULDER, ELBOW),
    "Forearm": ("Arm", ELBOW, WRIST),
    "Hand": ("Forearm", WRIST, KNUCKLES),
    "Thigh": ("Hips", HIP, KNEE),
    "Shin": ("Thigh", KNEE, ANKLE),
    "Foot": ("Shin", ANKLE, BALL),
    "Toes": ("Foot", BALL, TOE),
}

# Degrees at each tenth of a stride, from the moment that the foot lands.
THIGH_FORWARD = (28, 19, -4, -25, -27, -9, 20, 48, 58, 44)
KNEE_BEND = (19, 41, 35, 17, 40, 88, 120, 110, 72, 31)
FOOT_RAISE = (-6, 19, 22, -14, -32, -24, -14, -4, 2, -1)
TOES_RAISE = (4, 2, 16, 42, 14, 0, 0, 2, 6, 8)
LEAN = 13


def sculpt() -> bpy.types.Object:
    clay = Clay((-0.62, -0.26, -0.04), (0.62, 0.22, 1.86), 0.008)
    sculpt_trunk(clay)
    sculpt_limbs(clay)
    return clay.cast("Runner", 7000)


def sculpt_trunk(clay: Clay) -> None:
    clay.add(egg((0, 0, 1.33), (0.148, 0.112, 0.19)), 0.01)
    clay.add(egg((0, -0.008, 1.12), (0.118, 0.088, 0.17)), 0.04)
    clay.add(egg((0, 0.005, 0.97), (0.142, 0.095, 0.11)), 0.04)
    clay.add_pair(egg((0.07, 0.052, 0.925), (0.078, 0.078, 0.095)), 0.02)
    clay.add_pair(egg((0.074, -0.062, 1.385), (0.086, 0.044, 0.066)), 0.02)
    clay.add_pair(egg((0.1, 0.045, 1.32), (0.06, 0.06, 0.15), up=(0.3, 0, 1)), 0.03)
    clay.add_pair(limb((0.02, 0.035, 1.51), (0.15, 0.02, 1.46), 0.04, 0.035), 0.04)
    clay.add(limb((0, 0.02, 1.48), (0, -0.005, 1.64), 0.054, 0.047), 0.025)
    clay.add(egg((0, -0.005, 1.712), (0.076, 0.097, 0.09)), 0.015)
    clay.add(egg((0, -0.042, 1.655), (0.06, 0.06, 0.088), up=(0, 0.35, 1)), 0.025)
    clay.add(limb((0, -0.094, 1.7), (0, -0.108, 1.662), 0.006, 0.011), 0.016)


def sculpt_limbs(clay: Clay) -> None:
    def along(start: Array, end: Array, share: float, forward: float) -> Array:
        return start + share * (end - start) + forward * FORWARD

    clay.add_pair(egg(along(SHOULDER, ELBOW, 0.1, 0), (0.058, 0.062, 0.09), up=ARM), 0.02)
    clay.add_pair(limb(SHOULDER, ELBOW, 0.043, 0.035), 0.015)
    clay.add_pair(egg(along(SHOULDER, ELBOW, 0.56, 0), (0.044, 0.056, 0.11), up=ARM), 0.012)
    clay.add_pair(limb(ELBOW, WRIST, 0.035, 0.023), 0.01)
    clay.add_pair(egg(along(ELBOW, WRIST, 0.3, 0), (0.04, 0.044, 0.1), up=ARM), 0.015)
    clay.add_pair(egg(along(WRIST, KNUCKLES, 0.6, 0), (0.033, 0.043, 0.056), up=ARM), 0.015)
    clay.add_pair(limb(along(WRIST, KNUCKLES, 0.25, 0.022), along(WRIST, KNUCKLES, 0.8, 0.042), 0.016, 0.012), 0.01)
    clay.add_pair(limb(HIP, KNEE, 0.072, 0.047), 0.02)
    clay.add_pair(egg(along(HIP, KNEE, 0.44, 0.012), (0.074, 0.088, 0.21)), 0.015)
    clay.add_pair(egg(KNEE + 0.025 * FORWARD, (0.034, 0.032, 0.042)), 0.015)
    clay.add_pair(limb(KNEE, ANKLE, 0.045, 0.028), 0.01)
    clay.add_pair(egg(along(KNEE, ANKLE, 0.3, -0.02), (0.052, 0.056, 0.125)), 0.02)
    clay.add_pair(limb(ANKLE, BALL, 0.034, 0.025), 0.015)
    clay.add_pair(limb(ANKLE + vector((0, 0.022, -0.047)), BALL, 0.033, 0.024), 0.025)
    clay.add_pair(egg(along(BALL, TOE, 0.1, 0), (0.045, 0.072, 0.022)), 0.015)


def rig(body: bpy.types.Object) -> bpy.types.Object:
    skeleton = scene_object("Skeleton", bpy.data.armatures.new("Skeleton"))
    bpy.context.view_layer.objects.active = skeleton
    bpy.ops.object.mode_set(mode="EDIT")
    bones = skeleton.data.edit_bones

    def add(name: str, parent: str, head: Array, tail: Array) -> None:
        bone = bones.new(name)
        bone.parent, bone.head, bone.tail = bones.get(parent), head, tail

    for name, (parent, head, tail) in TRUNK.items():
        add(name, parent, vector(head), vector(tail))
    for side, flip in (("Left", vector((1, 1, 1))), ("Right", vector((-1, 1, 1)))):
        for name, (parent, start, end) in SIDE.items():
            add(side + name, parent if parent in TRUNK else side + parent, start * flip, end * flip)
    bpy.ops.object.mode_set(mode="OBJECT")
    body.select_set(True)
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    return skeleton


def cyclic(samples: Sequence[float], phase: float) -> float:
    """The smoothest loop through the samples."""
    waves = np.exp(1j * tau * phase * np.fft.fftfreq(len(samples), 1 / len(samples)))
    return float((np.fft.fft(samples) * waves).real.mean())


def turn(pitch: float = 0, roll: float = 0, yaw: float = 0) -> Quaternion:
    """About y, then x, then z. Pitch tips the trunk forward, and so swings a hanging limb back."""
    x, y, z = (Quaternion(axis, radians(angle)) for axis, angle in zip(np.eye(3), (pitch, roll, yaw), strict=True))
    return z @ x @ y


def pose(phase: float) -> dict[str, Quaternion]:
    """How each bone is turned on its parent, about the axes of the world at rest."""
    twist, sway = cos(tau * (phase - 0.32)), cos(tau * (phase - 0.12))
    turns = {
        "Hips": turn(LEAN, -3 * sway, 7 * twist),
        "Spine": turn(3 + 1.5 * cos(2 * tau * (phase - 0.15)), 3 * sway, -10 * twist),
        "Chest": turn(2, sway, -12 * twist),
        "Neck": turn(-1, 0, 7 * twist),
        "Head": turn(-11, 0, 7 * twist),
    }
    for side, sign, own in (("Left", 1, phase), ("Right", -1, phase + 0.5)):
        swing, lowered = cos(tau * (own - 0.3)), turn(roll=sign * SPREAD)
        turns |= {
            side + "Collar": turn(yaw=-sign * 6 * swing),
            side + "Arm": turn(-48 * swing, -sign * 11, -sign * (9 + 7 * swing)) @ lowered,
            side + "Forearm": lowered.inverted() @ turn(-95 - 14 * cos(tau * (own - 0.36))) @ lowered,
            side + "Thigh": turns["Hips"].inverted() @ turn(-cyclic(THIGH_FORWARD, own), sign * 4),
            side + "Shin": turn(cyclic(KNEE_BEND, own)),
            side + "Foot": turn(-cyclic(FOOT_RAISE, own)),
            side + "Toes": turn(-cyclic(TOES_RAISE, own)),
        }
    return turns


def animate(skeleton: bpy.types.Object) -> None:
    bones = skeleton.pose.bones
    for frame in range(FRAMES + 1):
        phase = frame / FRAMES
        for name, turned in pose(phase).items():
            rest = bones[name].bone.matrix_local.to_quaternion()
            bones[name].rotation_quaternion = rest.inverted() @ turned @ rest
            bones[name].keyframe_insert("rotation_quaternion", frame=frame)
        bones["Hips"].location.y = -0.04 - 0.034 * cos(2 * tau * (phase - 0.13))
        bones["Hips"].keyframe_insert("location", frame=frame)
    skeleton.animation_data.action.name = "Run"
    bpy.context.scene.frame_end = FRAMES


if __name__ == "__main__":
    begin()
    animate(rig(sculpt()))
    export("runner.glb")
