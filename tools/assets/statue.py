"""Makes `statue.glb`: a hooded bronze angel who holds a bowl, on a stone plinth. She faces -y."""

from itertools import pairwise
from math import cos, radians, sin

import bpy
import numpy as np

from clay import Array, Clay, Shape, begin, egg, export, length, limb, mesh_object, unit, vector

BOWL = vector((0, -0.34, 1.17))
# The plinth's outline, from the ground up: half of its width, and the height.
MOULDINGS = (
    *((0.56, 0), (0.56, 0.07), (0.55, 0.08), (0.47, 0.08), (0.47, 0.15), (0.46, 0.16), (0.42, 0.17), (0.385, 0.2)),
    *((0.37, 0.24), (0.37, 0.4), (0.385, 0.43), (0.42, 0.455), (0.435, 0.46), (0.435, 0.51), (0.425, 0.52), (0, 0.52)),
)
BRONZE, VERDIGRIS, STONE = vector((0.62, 0.36, 0.16)), vector((0.1, 0.3, 0.27)), vector((0.42, 0.42, 0.44))


def profile(heights: Array, *knots: tuple[float, float]) -> Array:
    """A curve through knots of height and value, with its corners rounded."""
    at, values = np.transpose(knots)
    return np.mean([np.interp(heights + shift, at, values) for shift in (-0.04, -0.013, 0.013, 0.04)], 0)


def pleats(angle: Array) -> Array:
    """Round ridges of unequal widths between sharp creases, from about -1 to 1."""
    return 1.5 * np.abs(np.sin(6 * angle + 0.9 * np.sin(3 * angle + 1))) + 0.6 * np.abs(np.sin(11 * angle + 2)) - 1.3


def robe(points: Array) -> Array:
    x, y, z = np.moveaxis(points, -1, 0)
    x = x - profile(z, (0, -0.02), (0.5, 0), (0.95, 0.03), (1.4, 0))
    wide = profile(z, (0, 0.33), (0.12, 0.26), (0.5, 0.205), (0.92, 0.18), (1.12, 0.12), (1.34, 0.155), (1.5, 0.09))
    deep = profile(z, (0, 0.3), (0.12, 0.23), (0.5, 0.17), (0.92, 0.135), (1.12, 0.095), (1.32, 0.125), (1.5, 0.06))
    depth = profile(z, (0, 0.04), (0.5, 0.026), (1, 0.013), (1.12, 0.005), (1.25, 0.01), (1.45, 0.003))
    angle = np.arctan2(y / deep, x / wide) + 0.35 * np.sin(2.6 * z) + 0.05 * np.sin(9 * z + 12 * x)
    side = (np.hypot(x / wide, y / deep) - 1) * deep - depth * pleats(angle)
    return np.maximum(side, np.maximum(-z, z - 1.47))


def sleeve(points: Array) -> Array:
    """Cloth that hangs from the forearm."""
    x, y, z = np.moveaxis(points, -1, 0)
    fall = np.clip(1.12 - z, 0, 1)
    pushed = np.stack([x - 0.013 * np.sin(62 * (y + 0.25 * fall)) * np.minimum(6 * fall, 1), y, z], -1)
    cloth = egg((0.19, -0.1, 1.02), (0.045, 0.135, 0.33), up=(-0.06, -0.12, 1), back=(0.35, 1, 0))
    return np.maximum(cloth.distance(pushed), z - 1.1)


def sculpt_figure(clay: Clay) -> None:
    clay.add(Shape(robe, vector((-0.42, -0.38, 0)), vector((0.42, 0.38, 1.5))), 0.01)
    clay.add(limb((-0.06, -0.03, 0.9), (-0.075, -0.135, 0.55), 0.09, 0.062), 0.04)
    clay.add(limb((-0.075, -0.135, 0.55), (-0.12, -0.08, 0.15), 0.06, 0.04), 0.04)
    belt = [(0.018 + 0.122 * cos(a), 0.1 * sin(a), 1.11 + 0.015 * sin(a)) for a in np.radians(range(0, 361, 20))]
    for start, end in pairwise(belt):
        clay.add(limb(start, end, 0.014, 0.014), 0.002)
    clay.add_pair(limb((0.03, 0.01, 1.45), (0.165, 0.01, 1.4), 0.06, 0.058), 0.03)
    clay.add_pair(limb((0.17, 0.01, 1.39), (0.215, -0.02, 1.13), 0.055, 0.055), 0.015)
    clay.add_pair(limb((0.215, -0.02, 1.13), (0.16, -0.19, 1.09), 0.053, 0.052), 0.015)
    clay.add_pair(Shape(sleeve, vector((0.08, -0.28, 0.68)), vector((0.3, 0.04, 1.28))), 0.03)
    clay.add_pair(limb((0.16, -0.19, 1.09), (0.125, -0.28, 1.085), 0.028, 0.022), 0.005)
    clay.add_pair(egg((0.1, -0.335, 1.088), (0.04, 0.075, 0.018), up=(-0.7, 0, 1), back=(0.25, 1, 0)), 0.012)


def sculpt_head(clay: Clay) -> None:
    """It is bowed over the bowl."""
    middle, up, front = vector((0, -0.045, 1.615)), unit((0, -0.3, 1)), unit((0, -1, -0.3))

    def at(across: float, forward: float, high: float) -> Array:
        return middle + vector((across, 0, 0)) + forward * front + high * up

    clay.add(egg(at(0, 0, 0.01), (0.112, 0.135, 0.14), up), 0.01)
    clay.add(limb(at(0, -0.04, 0.06), at(0, 0.085, 0.11), 0.07, 0.035), 0.04)
    clay.add_pair(limb(at(0.05, -0.01, -0.03), (0.085, -0.005, 1.44), 0.07, 0.07), 0.03)
    clay.add(limb(at(0, -0.07, 0), (0, 0.08, 1.4), 0.07, 0.055), 0.04)
    clay.carve(egg(at(0, 0.11, -0.03), (0.086, 0.125, 0.135), up), 0.012)
    clay.add(limb(at(0, 0, -0.03), (0, -0.02, 1.45), 0.04, 0.042), 0.005)
    clay.add(egg(at(0, 0.025, 0.012), (0.066, 0.078, 0.08), up), 0.004)
    clay.add(egg(at(0, 0.045, -0.04), (0.052, 0.055, 0.068), up), 0.015)
    for side in (-1, 1):
        clay.carve(egg(at(side * 0.029, 0.108, 0), (0.022, 0.017, 0.012), up), 0.012)
        clay.add(egg(at(side * 0.029, 0.082, -0.002), (0.017, 0.012, 0.01), up), 0.003)
    clay.add(limb(at(0, 0.097, 0.008), at(0, 0.11, -0.03), 0.005, 0.009), 0.01)
    clay.add(egg(at(0, 0.096, -0.06), (0.018, 0.009, 0.008), up), 0.005)


def sculpt_bowl(clay: Clay) -> None:
    def shell(points: Array) -> Array:
        return np.maximum(np.abs(length(points - BOWL - vector((0, 0, 0.1))) - 0.18) - 0.012, points[..., 2] - BOWL[2])

    clay.add(Shape(shell, BOWL - 0.2, BOWL + 0.2), 0.006)


def sculpt_wings(clay: Clay) -> None:
    """Rows of feathers fan out from the leading edge: down near the body, and outwards at the tip."""
    edge = ((0, 0.07, 1.3), (0.2, 0.24, 1.46), (0.42, 0.37, 1.74), (0.6, 0.5, 1.93), (1, 0.76, 2.06))
    shares, outs, highs = zip(*edge, strict=True)

    def place(out: float, high: float, forward: float = 0) -> Array:
        return vector((out, 0.12 + 0.42 * out - 0.3 * out**2 - forward, high))

    def on_edge(share: float) -> tuple[float, float]:
        near = share + np.linspace(-0.1, 0.1, 5)
        return float(np.interp(near, shares, outs).mean()), float(np.interp(near, shares, highs).mean())

    for a, b in pairwise(np.linspace(0, 1, 16)):
        clay.add_pair(limb(place(*on_edge(a), 0.02), place(*on_edge(b), 0.02), 0.05 - 0.03 * a, 0.05 - 0.03 * b), 0.004)
    for count, reach, width, forward in ((19, 1, 0.052, 0), (17, 0.62, 0.042, 0.024), (18, 0.33, 0.034, 0.046)):
        for share in np.linspace(0.02, 1, count) ** 0.8:
            (out, high), angle = on_edge(share), radians(4 + 30 * share + 72 * share**3)
            size = reach * float(np.interp(share, (0, 0.3, 0.65, 1), (0.5, 0.68, 0.74, 0.54)))
            root, tip = place(out, high, forward), place(out + size * sin(angle), high - size * cos(angle), forward)
            shaft, face = tip - root, (0.3 * cos(angle), 1, 0.3 * sin(angle))
            clay.add_pair(egg(root + 0.55 * shaft, (width, 0.015, 0.5 * size), shaft, face), 0.003)


def paint(target: bpy.types.Object, colours: Array) -> None:
    layer = target.data.color_attributes.new("Colour", "BYTE_COLOR", "POINT")
    layer.data.foreach_set("color", np.pad(colours, ((0, 0), (0, 1)), constant_values=1).ravel())
    target.data.color_attributes.active_color = layer


def patina(clay: Clay, angel: bpy.types.Object) -> Array:
    """Green in the hollows, where much of a small ball round the point is metal."""
    points, ball = vector([v.co for v in angel.data.vertices]), np.random.default_rng(1).normal(size=(150, 3))
    cells = np.rint((points[:, None] + 0.018 * ball - clay.low) / clay.cell).astype(int)
    buried = clay.distances.take(np.ravel_multi_index(tuple(cells.T), clay.distances.shape, mode="clip")) < 0
    return BRONZE + np.clip((buried.mean(0) - 0.36) / 0.2, 0, 1)[:, None] * (VERDIGRIS - BRONZE)


def build_plinth() -> None:
    corners = ((1, 0.8), (0.8, 1), (-0.8, 1), (-1, 0.8), (-1, -0.8), (-0.8, -1), (0.8, -1), (1, -0.8))
    points = [(half * x, half * y, high) for half, high in MOULDINGS for x, y in corners]
    sides = [(row + k, row + (k + 1) % 8) for row in range(0, len(points) - 8, 8) for k in range(8)]
    plinth = mesh_object("Plinth", points, [(a, b, b + 8, a + 8) for a, b in sides] + [range(7, -1, -1)])
    paint(plinth, np.tile(STONE, (len(points), 1)))


def build_angel() -> None:
    clay = Clay((-1.4, -0.58, -0.03), (1.4, 0.42, 2.32), 0.0065)
    for sculpt in (sculpt_figure, sculpt_head, sculpt_bowl, sculpt_wings):
        sculpt(clay)
    angel = clay.cast("Angel", 20000)
    paint(angel, patina(clay, angel))
    angel.location.z = MOULDINGS[-1][1] - 0.005


if __name__ == "__main__":
    begin()
    build_plinth()
    build_angel()
    export("statue.glb", export_vertex_color="ACTIVE", export_all_vertex_colors=False)
