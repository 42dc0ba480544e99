"""The dam of `liquids.rs` in Blender's Mantaflow, with one step to a frame and no mesh. Run it with a Python that has `bpy`."""

import tempfile
import time

import bpy

CELLS = 64


def box(location: tuple[float, float, float], scale: tuple[float, float, float], role: str) -> bpy.types.Modifier:
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, scale=scale)
    modifier = bpy.context.object.modifiers.new("fluid", "FLUID")
    modifier.fluid_type = role
    return modifier


def bake(frames: int) -> float:
    """The seconds that it takes to bake so many frames."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 60
    box((0.2, 0.5, 0.3), (0.4, 1, 0.6), "FLOW").flow_settings.flow_type = "LIQUID"
    domain = box((0.5, 0.5, 0.5), (1, 1, 1), "DOMAIN").domain_settings
    domain.domain_type = "LIQUID"
    domain.resolution_max, domain.particle_number, domain.timesteps_max, domain.use_mesh = CELLS, 2, 1, False
    domain.cache_type, domain.cache_frame_end, domain.openvdb_cache_compress_type = "ALL", frames, "NONE"
    with tempfile.TemporaryDirectory() as folder:
        domain.cache_directory = folder
        began = time.perf_counter()
        bpy.ops.fluid.bake_all()
        return time.perf_counter() - began


if __name__ == "__main__":
    print(f"{CELLS}³: {(bake(14) - bake(2)) / 12 * 1000:.0f} ms a step")
