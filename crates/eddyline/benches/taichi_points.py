"""The workload of `points.rs` in Taichi: points ride a 64³ flow by the midpoint rule, and are splatted back.

It prints the milliseconds a step for each way that it has to read the flow and to add, so that the best can be taken.
"""

import argparse
import itertools
import statistics
import time
from typing import Any

import numpy as np
import taichi as ti

SIDE = 64
DT = 1 / 60
WARM_UP_STEPS = 2
FIXED_POINT = 1 << 10  # Leaves room for two million points in one cell.

Vector: Any = ti.math.vec3
Reference: Any = ti.template()
ReadTexture: Any = ti.types.texture(3)
WrittenTexture: Any = ti.types.rw_texture(3, fmt=ti.Format.rgba32f)


def swirl() -> np.ndarray:
    """A turn about the box's upright axis, at cell centres, indexed (z, y, x)."""
    z, _, x = (np.indices((SIDE,) * 3) + 0.5) / SIDE
    return np.stack([0.5 - z, 0 * x, x - 0.5, 0 * x], -1).astype(np.float32)


def measure(count: int, steps: int, is_sampled: bool, is_fixed: bool) -> float:
    """The median time of a step, in milliseconds."""
    places = ti.Vector.field(3, ti.f32, count)
    places.from_numpy(np.random.default_rng(1).uniform(0.2, 0.8, (count, 3)).astype(np.float32))
    flow = ti.Vector.field(4, ti.f32, (SIDE,) * 3)
    flow.from_numpy(swirl())
    texture = ti.Texture(ti.Format.rgba32f, (SIDE,) * 3)
    sums = ti.field(ti.i32 if is_fixed else ti.f32, (SIDE,) * 3)

    @ti.kernel
    def fill(written: WrittenTexture):  # noqa: ANN202 (Taichi refuses `-> None`)
        for z, y, x in flow:
            written.store(ti.Vector([x, y, z]), flow[z, y, x])

    @ti.func
    def corner_of(place: Vector):  # noqa: ANN202 (Taichi has no type for a pair)
        between = ti.math.clamp(place * SIDE - 0.5, 0, SIDE - 1.001)
        low = ti.cast(between, ti.i32)
        return low, between - low

    @ti.func
    def weight(share: Vector, offset: Reference) -> float:
        parts = ti.select(offset, share, 1 - share)
        return parts.x * parts.y * parts.z

    @ti.func
    def flow_at(sampled: Reference, place: Vector) -> Vector:
        velocity = ti.math.vec3(0)
        if ti.static(is_sampled):
            velocity = sampled.sample_lod(place, 0.0).xyz
        else:
            low, share = corner_of(place)
            for offset in ti.static(ti.grouped(ti.ndrange(2, 2, 2))):
                velocity += weight(share, offset) * flow[(low + offset).zyx].xyz
        return velocity

    @ti.kernel
    def step(sampled: ReadTexture):  # noqa: ANN202
        for cell in ti.grouped(sums):
            sums[cell] = 0
        ti.loop_config(block_dim=256)
        for point in places:
            place = places[point]
            place += DT * flow_at(sampled, place + 0.5 * DT * flow_at(sampled, place))
            places[point] = place
            low, share = corner_of(place)
            for offset in ti.static(ti.grouped(ti.ndrange(2, 2, 2))):
                if ti.static(is_fixed):
                    sums[(low + offset).zyx] += ti.cast(FIXED_POINT * weight(share, offset) + 0.5, ti.i32)
                else:
                    sums[(low + offset).zyx] += weight(share, offset)

    fill(texture)
    times = []
    for _ in range(WARM_UP_STEPS + steps):
        began = time.perf_counter()
        step(texture)
        ti.sync()
        times.append(time.perf_counter() - began)
    total = sums.to_numpy().sum(dtype=np.float64) / (FIXED_POINT if is_fixed else 1)
    if abs(total / count - 1) > 1e-3:
        raise RuntimeError(f"{count} points came to {total}")
    return 1000 * statistics.median(times[WARM_UP_STEPS:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=1_000_000)
    parser.add_argument("--steps", type=int, default=5)
    arguments = parser.parse_args()
    for is_sampled, is_fixed in itertools.product((True, False), repeat=2):
        ti.init(arch=ti.vulkan, enable_fallback=False, log_level=ti.ERROR)
        spent = measure(arguments.points, arguments.steps, is_sampled, is_fixed)
        print(f"{'sampler' if is_sampled else 'buffer'}, {'integers' if is_fixed else 'floats'}: {spent:.1f} ms")


if __name__ == "__main__":
    main()
