"""Sculpts with signed distances, and makes Blender meshes of the result. Lengths are in metres, and z is up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

ASSETS = Path(__file__).resolve().parents[2] / "graphs" / "assets"


@dataclass(frozen=True)
class Shape:
    """A signed distance, and two corners of a box that holds its inside."""

    distance: Callable[[Array], Array]
    low: Array
    high: Array


def vector(values: ArrayLike) -> Array:
    return np.asarray(values, np.float32)


def length(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def unit(values: ArrayLike) -> Array:
    return vector(values) / length(vector(values))


def limb(start: ArrayLike, end: ArrayLike, start_radius: float, end_radius: float) -> Shape:
    """A capsule that tapers."""
    a, b, widest = vector(start), vector(end), max(start_radius, end_radius)

    def distance(points: Array) -> Array:
        share = np.clip((points - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
        return length(points - a - share[..., None] * (b - a)) - (start_radius + share * (end_radius - start_radius))

    return Shape(distance, np.minimum(a, b) - widest, np.maximum(a, b) + widest)


def egg(centre: ArrayLike, radii: ArrayLike, up: ArrayLike = (0, 0, 1), back: ArrayLike = (0, 1, 0)) -> Shape:
    """An ellipsoid, with its third radius along `up` and its second towards `back`."""
    middle, sizes, across = vector(centre), vector(radii), unit(np.cross(vector(back), vector(up)))
    axes = np.stack([across, np.cross(unit(up), across), unit(up)])
    reach = length(axes.T * sizes)

    def distance(points: Array) -> Array:
        scaled = (points - middle) @ axes.T / sizes + 1e-6
        return length(scaled) * (length(scaled) - 1) / length(scaled / sizes)

    return Shape(distance, middle - reach, middle + reach)


def mirrored(shape: Shape) -> Shape:
    """The same on the other side of x = 0."""
    flip = vector((-1, 1, 1))
    corners = np.stack([shape.low, shape.high]) * flip
    return Shape(lambda points: shape.distance(points * flip), corners.min(0), corners.max(0))


def smooth_minimum(a: Array, b: Array, blend: float) -> Array:
    return np.minimum(a, b) - np.maximum(blend - np.abs(a - b), 0) ** 2 / (4 * blend)


class Clay:
    """A grid of distances that shapes are added to and carved from, with fillets as wide as `blend`."""

    def __init__(self, low: ArrayLike, high: ArrayLike, cell: float) -> None:
        self.low, self.cell = vector(low), cell
        self.distances = np.ones(np.ceil((vector(high) - self.low) / cell).astype(int), np.float32)

    def add(self, shape: Shape, blend: float) -> None:
        near, distances = self._around(shape, blend)
        near[...] = smooth_minimum(near, distances, blend)

    def add_pair(self, shape: Shape, blend: float) -> None:
        self.add(shape, blend)
        self.add(mirrored(shape), blend)

    def carve(self, shape: Shape, blend: float) -> None:
        near, distances = self._around(shape, blend)
        near[...] = -smooth_minimum(-near, distances, blend)

    def cast(self, name: str, triangles: int) -> bpy.types.Object:
        """The surface as a smooth mesh, of about so many triangles."""
        points, quads = surface_net(self.distances)
        made = mesh_object(name, (self.low + self.cell * points).tolist(), quads.tolist())
        made.modifiers.new("Relax", "SMOOTH").iterations = 2
        made.modifiers.new("Thin out", "DECIMATE").ratio = triangles / (2 * len(quads))
        apply_modifiers(made)
        made.data.validate()
        made.data.shade_smooth()
        return made

    def _around(self, shape: Shape, blend: float) -> tuple[Array, Array]:
        margin = 1.5 * blend + 3 * self.cell
        first, last = (
            np.clip(((corner - self.low) / self.cell).astype(int), 0, self.distances.shape)
            for corner in (shape.low - margin, shape.high + margin)
        )
        block = tuple(map(slice, first, last))
        points = self.low + self.cell * vector(np.moveaxis(np.mgrid[block], 0, -1))
        return self.distances[block], shape.distance(points)


def surface_net(distances: Array) -> tuple[Array, NDArray[np.integer]]:
    """A point in each cell that the surface crosses, and a quad round each edge that it cuts (Gibson 1998)."""
    inside, steps = distances < 0, np.eye(3, dtype=int)
    cells, crossings = [], []
    for axis in range(3):
        edges = np.argwhere(np.diff(inside, axis=axis))
        here, there = distances[tuple(edges.T)], distances[tuple((edges + steps[axis]).T)]
        u, v = steps[(axis + 1) % 3], steps[(axis + 2) % 3]
        ring = np.stack([np.ravel_multi_index(tuple((edges - by).T), inside.shape) for by in (0, u, u + v, v)], 1)
        cells.append(np.where(here[:, None] < 0, ring, ring[:, ::-1]))
        crossings.append(edges + (here / (here - there))[:, None] * steps[axis])
    corners = np.unique(np.concatenate(cells).ravel(), return_inverse=True)[1]
    totals = [np.bincount(corners, along.repeat(4)) for along in np.concatenate(crossings).T]
    return np.stack(totals, 1) / np.bincount(corners)[:, None], corners.reshape(-1, 4)


def mesh_object(name: str, points: Sequence[Sequence[float]], faces: Sequence[Sequence[int]]) -> bpy.types.Object:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    return scene_object(name, mesh)


def scene_object(name: str, data: bpy.types.ID) -> bpy.types.Object:
    made = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(made)
    return made


def apply_modifiers(target: bpy.types.Object) -> None:
    target.data = bpy.data.meshes.new_from_object(target.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    target.modifiers.clear()


def begin() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30
    bpy.context.scene.frame_start = 0


def export(name: str, **options: object) -> None:
    bpy.ops.export_scene.gltf(filepath=str(ASSETS / name), export_texcoords=False, export_materials="NONE", **options)
