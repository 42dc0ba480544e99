"""Imports the sheets beside this file, and builds their material. Written by eddyline, for Unreal 5.1 or later.

Run it with Tools > Execute Python Script. Each run replaces what the last one made, so set values in an instance.
"""

import json
import re
from pathlib import Path
from typing import Any

import unreal

SCRIPT = Path(__file__).absolute()
STEM = SCRIPT.stem.removesuffix("_import")
MANIFEST = json.loads(SCRIPT.with_name(STEM + ".json").read_text(encoding="utf-8-sig"))
NAME = re.sub(r"\W", "_", STEM)
FOLDER = f"/Game/Eddyline/{NAME}"

ENUMERATIONS = {
    "compression_settings": unreal.TextureCompressionSettings,
    "mip_gen_settings": unreal.TextureMipGenSettings,
    "address_x": unreal.TextureAddress,
    "address_y": unreal.TextureAddress,
}
Editing = unreal.MaterialEditingLibrary
# A node, and the name of one of its outputs. With no name, it is the first.
Wire = tuple[Any, str]


def imported(file: str, folder: str) -> Any:
    task = unreal.AssetImportTask()
    source = str((SCRIPT.parent / file).resolve(strict=True))
    task.set_editor_properties({"filename": source, "destination_path": folder})
    task.set_editor_properties({"automated": True, "replace_existing": True})
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    assets = task.get_objects()
    if not assets:
        raise RuntimeError(f"Unreal could not import {source}: see the Output Log.")
    return assets[0]


def import_texture(file: str) -> Any:
    """An asset takes its file's name, which two may share, so each has a folder named after its output."""
    output = next(texture["output"] for texture in MANIFEST["textures"] if texture["file"] == file)
    texture = imported(file, FOLDER + "/" + re.sub(r"\W", "_", output))
    settings = {name: value for name, value in MANIFEST["import"][file].items() if name != "sampler_type"}
    settings |= {name: getattr(choices, settings[name]) for name, choices in ENUMERATIONS.items()}
    if curve := settings.get("source_color_settings"):
        source = settings["source_color_settings"] = texture.get_editor_property("source_color_settings")
        encoding = getattr(unreal.TextureSourceEncoding, curve["encoding_override"])
        source.set_editor_property("encoding_override", encoding)
    # The importer takes a picture that looks like a normal map for one, and gives it their group.
    if settings["compression_settings"] != unreal.TextureCompressionSettings.TC_NORMALMAP:
        settings["lod_group"] = unreal.TextureGroup.TEXTUREGROUP_EFFECTS
    texture.set_editor_properties(settings)
    return texture


def empty_material() -> Any:
    name = f"M_{NAME}"
    if unreal.EditorAssetLibrary.does_asset_exist(f"{FOLDER}/{name}"):
        material: Any = unreal.EditorAssetLibrary.load_asset(f"{FOLDER}/{name}")
        # One call may leave some behind.
        for _ in range(Editing.get_num_material_expressions(material)):
            Editing.delete_all_material_expressions(material)
    else:
        tools = unreal.AssetToolsHelpers.get_asset_tools()
        material = tools.create_asset(name, FOLDER, unreal.Material, unreal.MaterialFactoryNew())
    material.set_editor_properties(
        {
            "shading_model": unreal.MaterialShadingModel.MSM_UNLIT,
            "blend_mode": unreal.BlendMode.BLEND_ALPHA_COMPOSITE,
            "two_sided": True,
            "used_with_niagara_sprites": True,
            "used_with_niagara_mesh_particles": True,
        }
    )
    return material


class Graph:
    """Adds nodes to a material."""

    def __init__(self, material: Any) -> None:
        self.material = material

    def add(self, kind: Any, wires: "dict[str, Wire] | None" = None, **settings: Any) -> Wire:
        node = Editing.create_material_expression(self.material, kind)
        node.set_editor_properties(settings)
        for name, (source, output) in (wires or {}).items():
            if not Editing.connect_material_expressions(source, output, node, name):
                raise RuntimeError(f"Unreal could not connect the input '{name}' of {node.get_name()}.")
        return node, ""

    def code(self, title: str, code: str, width: int, /, **wires: Wire) -> Wire:
        inputs = [unreal.CustomInput() for _ in wires]
        for index, name in enumerate(wires):
            inputs[index].set_editor_property("input_name", name)
        output = getattr(unreal.CustomMaterialOutputType, f"CMOT_FLOAT{width}")
        kind = unreal.MaterialExpressionCustom
        return self.add(kind, wires, description=title, code=code, output_type=output, inputs=inputs)

    def number(self, name: str, value: float) -> Wire:
        return self.add(unreal.MaterialExpressionScalarParameter, parameter_name=name, default_value=value)

    def vector(self, name: str, red: float, green: float, blue: float) -> Wire:
        value = unreal.LinearColor(red, green, blue, 1.0)
        return self.add(unreal.MaterialExpressionVectorParameter, parameter_name=name, default_value=value)


def clock(graph: Graph) -> Wire:
    """It plays over and over; or with ByAge at 1, once in a particle's life; or with no Speed, by its Progress."""
    duration = float(MANIFEST["duration"])
    return graph.code(
        "Seconds",
        f"return (Progress + lerp(frac(Now * Speed / {duration}), Age, ByAge)) * {duration};",
        1,
        Now=graph.add(unreal.MaterialExpressionTime),
        Age=graph.add(unreal.MaterialExpressionParticleRelativeTime),
        Speed=graph.number("Speed", 1.0),
        Progress=graph.number("Progress", 0.0),
        ByAge=graph.number("ByAge", 0.0),
    )


def lighting(graph: Graph) -> dict[str, Wire]:
    towards = graph.add(
        unreal.MaterialExpressionTransform,
        {"": graph.vector("TowardsLight", 0.0, 0.7, 0.7)},
        transform_source_type=unreal.MaterialVectorCoordTransformSource.TRANSFORMSOURCE_WORLD,
        transform_type=unreal.MaterialVectorCoordTransform.TRANSFORM_VIEW,
    )
    light, ambient = graph.vector("LightColour", 1.0, 1.0, 1.0), graph.vector("AmbientColour", 0.1, 0.1, 0.1)
    return {"TowardsLight": towards, "LightColour": light, "AmbientColour": ambient}


def build_material(textures: dict[str, Any]) -> None:
    graph = Graph(empty_material())
    wires = {"UV": graph.add(unreal.MaterialExpressionTextureCoordinate), "Seconds": clock(graph)}
    for slot, file in MANIFEST["slots"].items():
        sampler = getattr(unreal.MaterialSamplerType, MANIFEST["import"][file]["sampler_type"])
        kind = unreal.MaterialExpressionTextureObjectParameter
        wires[slot] = graph.add(kind, parameter_name=slot, texture=textures[file], sampler_type=sampler)
    if "SecondSheet" in wires:
        wires |= lighting(graph)
    if "glow" in MANIFEST:
        wires["GlowColour"] = graph.vector("GlowColour", *MANIFEST["glow"])
    played = graph.code("Flipbook", (SCRIPT.parent / MANIFEST["shader"]).read_text(encoding="utf-8-sig"), 4, **wires)

    particle, _ = graph.add(unreal.MaterialExpressionParticleColor)
    tint, fade = (particle, ""), (particle, "A")
    light, _ = graph.code("Light", "return Played.rgb * Tint.rgb * Fade;", 3, Played=played, Tint=tint, Fade=fade)
    opacity, _ = graph.code("Opacity", "return Played.a * Fade;", 1, Played=played, Fade=fade)
    Editing.connect_material_property(light, "", unreal.MaterialProperty.MP_EMISSIVE_COLOR)
    Editing.connect_material_property(opacity, "", unreal.MaterialProperty.MP_OPACITY)
    Editing.layout_material_expressions(graph.material)
    Editing.recompile_material(graph.material)


build_material({file: import_texture(file) for file in MANIFEST["import"]})
imported(MANIFEST["mesh"], FOLDER)
unreal.EditorAssetLibrary.save_directory(FOLDER)
unreal.log(f"eddyline: {FOLDER}/M_{NAME} is ready.")
