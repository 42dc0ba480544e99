"""Makes a shot of a freight yard at dusk: `yard.jpg`, a wide still, and `yard.glb`, with the set and two cameras.

"Still" took the picture. "Shot" stands in the same place and pans, so each of its frames is a part of that picture.
The explosion is meant for the origin, at frame 0.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import cos, exp, radians, sin, tau
from random import Random
from typing import Any

import bpy
from bpy.types import NodeSocket as Socket
from mathutils import Matrix, Vector, noise

from clay import ASSETS, begin, export, mesh_object, scene_object

Point = Sequence[float]

SIZE, SAMPLES = (1600, 1200), 10
FRAMES = 90
EYE = (0, -21, 3.9)
TO_SUN = Vector((-0.9, -0.2, 0.3))
HAZE = (0.3, 0.24, 0.24)
CONTAINER = (6.06, 2.44, 2.59)
RED, BLUE, GREEN, OCHRE, WHITE = (
    (0.28, 0.045, 0.03),
    (0.03, 0.11, 0.22),
    (0.04, 0.15, 0.12),
    (0.45, 0.22, 0.04),
    (0.45, 0.45, 0.42),
)
# Where each stack stands, how it is turned, and its colours from the ground up.
STACKS = (
    (-7.6, 1.5, 58, (BLUE, RED)),
    (-10.5, -3.5, 70, (OCHRE,)),
    (8.2, 3, -50, (RED, WHITE)),
    (6.4, -5.2, -24, (GREEN,)),
    (-3.4, 11.5, 6, (WHITE,)),
    (3.6, 13, -4, (BLUE, OCHRE)),
    (14, 8, -62, (OCHRE, BLUE, RED)),
    (-14.5, 13, 20, (GREEN, WHITE)),
)
BARRIERS = ((-4.3, -8.3, 14), (-1.9, -7.6, 24))
DRUMS = ((1.5, -7.4, RED), (2.2, -7.9, BLUE), (2.25, -7, WHITE), (-5.4, -4.2, OCHRE), (-4.8, -3.7, RED))


class Shader:
    """Builds a node tree by calls. A node's inputs are given by position or by name."""

    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree = tree

    def node(self, kind: str, inputs: dict[Any, object], **settings: object) -> bpy.types.Node:
        made = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in settings.items():
            setattr(made, name, value)
        for key, value in inputs.items():
            if isinstance(value, Socket):
                self.tree.links.new(value, made.inputs[key])
            else:
                made.inputs[key].default_value = value
        return made

    def remap(self, value: Socket, start: float, end: float, low: float = 0, high: float = 1) -> Socket:
        return self.node("MapRange", {0: value, 1: start, 2: end, 3: low, 4: high}).outputs[0]

    def noise(self, place: Socket, scale: Point, detail: float, roughness: float = 0.62) -> Socket:
        scaled = self.node("VectorMath", {0: place, 1: scale}, operation="MULTIPLY").outputs[0]
        return self.node("TexNoise", {0: scaled, "Scale": 1, "Detail": detail, "Roughness": roughness}).outputs[0]

    def mix(self, amount: Socket | float, a: Socket | Point, b: Socket | Point, how: str = "MIX") -> Socket:
        first, second = (colour if isinstance(colour, Socket) else (*colour, 1) for colour in (a, b))
        return self.node("MixRGB", {0: amount, 1: first, 2: second}, blend_type=how).outputs[0]

    def ramp(self, value: Socket, *stops: tuple[float, Point]) -> Socket:
        made = self.node("ValToRGB", {0: value})
        elements = made.color_ramp.elements
        elements.remove(elements[1])
        elements[0].color = (*stops[0][1], 1)
        for at, colour in stops[1:]:
            elements.new(at).color = (*colour, 1)
        return made.outputs[0]

    def surface(self, colour: Socket, roughness: Socket | float) -> None:
        """Ends a material, which fades into the haze with distance."""
        solid = self.node("BsdfPrincipled", {"Base Color": colour, "Roughness": roughness}).outputs[0]
        far = self.remap(self.node("CameraData", {}).outputs["View Distance"], 25, 900)
        fade = self.node("Math", {0: far, 1: 0.75}, operation="POWER").outputs[0]
        hazed = self.node("MixShader", {0: fade, 1: solid, 2: self.node("Emission", {0: (*HAZE, 1)}).outputs[0]})
        self.tree.links.new(hazed.outputs[0], self.tree.nodes["Material Output"].inputs[0])


def new_material(name: str) -> tuple[bpy.types.Material, Shader, Socket]:
    material = bpy.data.materials.new(name)
    material.cycles.emission_sampling = "NONE"
    shader = Shader(material.node_tree)
    return material, shader, shader.node("NewGeometry", {}).outputs["Position"]


def weathered() -> bpy.types.Material:
    """The object's own colour, with streaks of dirt and patches of rust."""
    material, shader, place = new_material("Paint")
    own = shader.node("ObjectInfo", {}).outputs["Color"]
    dirty = shader.mix(shader.remap(shader.noise(place, (3, 3, 0.25), 3), 0.45, 0.8, 0, 0.7), own, (0.05, 0.04, 0.035))
    rust = shader.remap(shader.noise(place, (1.1, 1.1, 0.8), 5, 0.75), 0.56, 0.63)
    shader.surface(shader.mix(rust, dirty, (0.11, 0.045, 0.02)), 0.55)
    return material


def concrete() -> bpy.types.Material:
    material, shader, place = new_material("Concrete")
    stains = shader.noise(place, (0.3, 0.3, 0.3), 7, 0.75)
    colour = shader.ramp(stains, (0, (0.02, 0.02, 0.02)), (0.4, (0.085, 0.08, 0.075)), (0.62, (0.23, 0.21, 0.19)))
    turned = shader.node("Mapping", {0: place, "Rotation": (0, 0, 0.42)}).outputs[0]
    shades = {"Color1": (1, 1, 1, 1), "Color2": (0.72, 0.72, 0.74, 1), "Mortar": (0.2, 0.2, 0.2, 1)}
    sizes = {"Scale": 0.3, "Mortar Size": 0.006, "Brick Width": 1, "Row Height": 1}
    slabs = shader.node("TexBrick", {0: turned, **shades, **sizes}, offset=0).outputs[0]
    shader.surface(shader.mix(1, colour, slabs, "MULTIPLY"), shader.remap(stains, 0.36, 0.46, 0.35, 0.95))
    return material


def build_sky() -> None:
    bpy.context.scene.world = bpy.data.worlds.new("Dusk")
    shader = Shader(bpy.context.scene.world.node_tree)
    ray = shader.node("TexCoord", {}).outputs["Generated"]
    x, _, z = shader.node("SeparateXYZ", {0: ray}).outputs
    east = shader.ramp(z, (0, HAZE), (0.08, (0.22, 0.22, 0.28)), (0.25, (0.08, 0.14, 0.26)), (0.6, (0.04, 0.08, 0.19)))
    west = shader.ramp(
        z, (0, (0.9, 0.45, 0.2)), (0.1, (0.7, 0.5, 0.33)), (0.28, (0.2, 0.28, 0.38)), (0.7, (0.06, 0.11, 0.23))
    )
    sunward = shader.remap(x, 0.35, -0.9)
    overhead = shader.node("VectorMath", {0: ray, 1: shader.remap(z, 0, 1, 0.1, 1.1)}, operation="DIVIDE").outputs[0]
    clouds = shader.noise(overhead, (0.7, 1.1, 1), 7)
    edges = shader.mix(sunward, (0.33, 0.24, 0.27), (0.95, 0.55, 0.33))
    cloud = shader.mix(shader.remap(clouds, 0.53, 0.66), edges, (0.085, 0.09, 0.14))
    cover = shader.node(
        "Math", {0: shader.remap(clouds, 0.48, 0.58), 1: shader.remap(z, 0, 0.12)}, operation="MULTIPLY"
    )
    sky = shader.mix(cover.outputs[0], shader.mix(sunward, east, west), cloud)
    shader.tree.links.new(sky, shader.tree.nodes["Background"].inputs[0])
    bpy.context.scene.world.cycles.sampling_method = "NONE"
    sun = scene_object("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.color, sun.data.angle = 3, (1, 0.62, 0.36), 0.03
    sun.rotation_euler = TO_SUN.to_track_quat("Z", "Y").to_euler()


class Parts:
    """The pieces of one mesh."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self.faces: list[Sequence[int]] = []

    def loft(self, rings: Sequence[Sequence[Point]]) -> "Parts":
        first, sides = len(self.points), len(rings[0])
        self.points += [point for ring in rings for point in ring]
        last = len(self.points) - sides
        edges = [(row + k, row + (k + 1) % sides) for row in range(first, last, sides) for k in range(sides)]
        self.faces += [(a, b, b + sides, a + sides) for a, b in edges]
        self.faces += [range(first, first + sides)[::-1], range(last, last + sides)]
        return self

    def box(self, base: Point, size: Point) -> "Parts":
        (x, y, z), corners = base, ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
        return self.loft([[(x + u * size[0], y + v * size[1], h) for u, v in corners] for h in (z, z + size[2])])

    def lathe(self, outline: Sequence[tuple[float, float]], sides: int) -> "Parts":
        angles = [tau * k / sides for k in range(sides)]
        return self.loft([[(radius * cos(a), radius * sin(a), z) for a in angles] for radius, z in outline])

    def strut(self, start: Point, end: Point, radius: float) -> "Parts":
        facing = (Vector(end) - Vector(start)).to_track_quat("Z", "Y")
        ring = [facing @ Vector((u * radius, v * radius, 0)) for u, v in ((1, 0), (0, 1), (-1, 0), (0, -1))]
        return self.loft([[Vector(at) + corner for corner in ring] for at in (start, end)])

    def place(self, name: str, base: Point, angle: float = 0, colour: Point = (0.04, 0.04, 0.045)) -> bpy.types.Object:
        made = mesh_object(name, self.points, self.faces)
        made.location, made.rotation_euler.z, made.color = base, radians(angle), (*colour, 1)
        made.data.materials.append(bpy.data.materials["Paint"])
        return made


def container() -> Parts:
    long, wide, high = CONTAINER
    parts = Parts().box((0, 0, 0.02), (long - 0.12, wide - 0.12, high - 0.04))
    for side in (-1, 1):
        for rib in range(-10, 11):
            parts.box((0.27 * rib, side * (wide / 2 - 0.05), 0.1), (0.14, 0.07, high - 0.2))
        for bar in (-0.85, -0.3, 0.3, 0.85):
            parts.box((side * (long / 2 - 0.03), bar, 0.1), (0.05, 0.05, high - 0.2))
        for z in (0.01, high - 0.15):
            parts.box((0, side * (wide / 2 - 0.05), z), (long - 0.02, 0.09, 0.14))
            parts.box((side * (long / 2 - 0.05), 0, z), (0.09, wide - 0.2, 0.14))
        for end in (-1, 1):
            parts.box((end * (long / 2 - 0.08), side * (wide / 2 - 0.08), 0), (0.16, 0.16, high))
    return parts


def lattice(height: float, foot: float, top: float, bays: int, radius: float) -> Parts:
    parts = Parts()
    halves = [(foot + (top - foot) * (k / bays) ** 0.7, height * k / bays) for k in range(bays + 1)]
    rings = [[(u * half, v * half, z) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))] for half, z in halves]
    for below, above in pairwise(rings):
        for k in range(4):
            parts.strut(below[k], above[k], 1.6 * radius).strut(above[k - 1], above[k], radius)
            parts.strut(below[k - 1], above[k], radius).strut(below[k], above[k - 1], radius)
    return parts


def crane() -> Parts:
    parts = lattice(30, 4, 2.2, 5, 0.16).box((7, 0, 30), (8, 4, 3.5)).strut((0, 0, 30), (0, 0, 41), 0.35)
    for x in range(-30, 10, 4):
        parts.strut((x, 0, 30), (x + 2, 0, 32), 0.14).strut((x + 2, 0, 32), (x + 4, 0, 30), 0.14)
    for x in (-28, -14, 10):
        parts.strut((0, 0, 41), (x, 0, 32), 0.1)
    parts.strut((-30, 0, 30), (10, 0, 30), 0.3).strut((-28, 0, 32), (10, 0, 32), 0.22)
    return parts.strut((-20, 0, 30), (-20, 0, 20), 0.08).box((-20, 0, 19), (3, 1, 1))


def build_set() -> list[bpy.types.Object]:
    """What is near the explosion. Gives its stand-ins, in which a stack of containers is one box."""
    stand_ins = []
    for x, y, angle, colours in STACKS:
        for level, colour in enumerate(colours):
            container().place("Container", (x, y, level * CONTAINER[2]), angle, colour)
        stack = Parts().box((0, 0, 0), (*CONTAINER[:2], len(colours) * CONTAINER[2])).place("Stack", (x, y, 0), angle)
        stack.hide_render = True
        stand_ins.append(stack)
    half = ((0.32, 0), (0.32, 0.1), (0.14, 0.33), (0.09, 0.9))
    section = [*half, *((-y, z) for y, z in reversed(half))]
    for x, y, angle in BARRIERS:
        barrier = Parts().loft([[(end, *corner) for corner in section] for end in (-1.1, 1.1)])
        stand_ins.append(barrier.place("Barrier", (x, y, 0), angle, (0.36, 0.34, 0.31)))
    hoops = [(0.29 + out, z + up) for z in (0.02, 0.3, 0.58, 0.86) for out, up in ((0, -0.02), (0.015, 0), (0, 0.02))]
    stand_ins += [Parts().lathe(hoops, 14).place("Drum", (x, y, 0), 0, colour) for x, y, colour in DRUMS]
    return stand_ins


def build_distance() -> None:
    chance = Random(4)
    Parts().box((0, 0, -1), (4000, 4000, 1)).place("Ground", (0, 0, 0)).data.materials[0] = concrete()
    for x in range(-70, 71, 7):
        back = chance.uniform(42, 60)
        for level in range(chance.randint(1, 3)):
            colour = chance.choice((RED, BLUE, GREEN, OCHRE, WHITE))
            container().place("Far", (x, back, level * CONTAINER[2]), 0, colour)
    for x, y, angle in ((-46, 115, 200), (62, 120, 20), (108, 200, 25), (-110, 230, 160)):
        crane().place("Crane", (x, y, 0), angle, (0.2, 0.08, 0.04))
    for base in ((-12.5, 22, 0), (17, 27, 0)):
        mast = Parts().lathe(((0.18, 0), (0.08, 15)), 8).box((0, 0, 14.8), (2.6, 0.12, 0.12))
        for lamp in (-1.1, -0.37, 0.37, 1.1):
            mast.box((lamp, 0, 14.95), (0.5, 0.3, 0.42))
        mast.place("Mast", base, 15)
    ridge = [(x, 45 + 40 * noise.fractal((x / 330, 0.5, 0), 1, 2, 5)) for x in range(-1200, 1201, 10)]
    Parts().loft([[(x, 650, 0), (x, 900, 0), (x, 800, z)] for x, z in ridge]).place("Hills", (0, 0, 0))
    for _ in range(260):
        size = [chance.uniform(0.02, 0.05 + 0.16 * chance.random() ** 5) for _ in range(3)]
        spot = (chance.gauss(0, 5), chance.gauss(-6, 5), -0.01)
        Parts().box((0, 0, 0), size).place("Rubble", spot, chance.uniform(0, 90), (0.2, 0.18, 0.16))


def camera(name: str, lens: float) -> bpy.types.Object:
    made = scene_object(name, bpy.data.cameras.new(name))
    made.location, made.data.lens, made.data.clip_end = EYE, lens, 5000
    return made


def aim(target: bpy.types.Object, pan: float, tilt: float, roll: float = 0) -> None:
    z, x, spin = (Matrix.Rotation(radians(by), 3, axis) for by, axis in ((pan, "Z"), (90 + tilt, "X"), (roll, "Z")))
    target.rotation_euler = (z @ x @ spin).to_euler()


def film(shot: bpy.types.Object) -> None:
    """A hand-held camera that is jolted by the blast, swings round to it and follows it up."""
    for frame in range(FRAMES):
        time, share = frame / 30, frame / FRAMES
        jolt, eased = 1.1 * min(time / 0.15, 1) * exp(-3 * time), share * share * (3 - 2 * share)
        sway, shake = noise.noise_vector((0.9 * time, 0.3, 0.7)), noise.noise_vector((9 * time, 5.2, 1.4))
        pan, tilt, roll = Vector((5.5 - 10 * share * (2 - share), 6 * eased, 0)) + 0.5 * sway + jolt * shake
        aim(shot, pan, tilt, roll)
        shot.keyframe_insert("rotation_euler", frame=frame)
    bpy.context.scene.frame_end = FRAMES - 1


def photograph(still: bpy.types.Object) -> None:
    scene = bpy.context.scene
    scene.camera, scene.render.engine = still, "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.filter_width = SAMPLES, 2, 1.2
    scene.cycles.denoising_prefilter, scene.cycles.denoising_quality = "FAST", "BALANCED"
    scene.view_settings.view_transform = "Standard"
    scene.render.image_settings.file_format, scene.render.image_settings.quality = "JPEG", 88
    scene.render.filepath = str(ASSETS / "yard.jpg")
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    begin()
    bpy.context.scene.render.resolution_x, bpy.context.scene.render.resolution_y = SIZE
    weathered()
    build_sky()
    build_distance()
    still, shot = camera("Still", 25), camera("Shot", 35)
    aim(still, 0.5, 3)
    film(shot)
    for exported in (shot, still, *build_set()):
        exported.select_set(True)
    export("yard.glb", use_selection=True, export_cameras=True, export_normals=False)
    photograph(still)
