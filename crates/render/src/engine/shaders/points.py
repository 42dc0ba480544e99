"""Adds an object that plays the points beside this file. Written by eddyline, for Blender 5.

Open it in the Text Editor and run it. The points start at the scene's first frame.
"""

import json
from pathlib import Path

import bpy

OPENED = getattr(bpy.context.space_data, "text", None)
SCRIPT = Path(bpy.path.abspath(OPENED.filepath) if OPENED else __file__).absolute()
MANIFEST = json.loads(SCRIPT.with_suffix(".json").read_text(encoding="utf-8-sig"))


def add(tree, kind, inputs=(), **settings):
    """Gives a new node's outputs. Each input is a value or a wire, by its name or its number."""
    node = tree.nodes.new(kind)
    node.location = (200 * (len(tree.nodes) // 3), -250 * (len(tree.nodes) % 3))
    for name, value in settings.items():
        setattr(node, name, value)
    for name, value in dict(inputs).items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[name])
        else:
            node.inputs[name].default_value = value
    return node.outputs


def material():
    """Gives its light, and hides what is behind it by its alpha."""
    made = bpy.data.materials.new(SCRIPT.stem)
    made.use_nodes = True
    tree = made.node_tree
    tree.nodes.clear()
    colour = add(tree, "ShaderNodeAttribute", attribute_name="colour")["Color"]
    clear = add(tree, "ShaderNodeAttribute", attribute_name="clear")["Color"]
    light = add(tree, "ShaderNodeEmission", {"Color": colour})[0]
    behind = add(tree, "ShaderNodeBsdfTransparent", {"Color": clear})[0]
    add(tree, "ShaderNodeOutputMaterial", {"Surface": add(tree, "ShaderNodeAddShader", {0: light, 1: behind})[0]})
    return made


def player():
    """Geometry nodes that make a point for each slot, and delete those that are empty."""
    tree = bpy.data.node_groups.new(SCRIPT.stem, "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    (width, height), last, scene = MANIFEST["size"], len(MANIFEST["frames"]) - 1, bpy.context.scene

    def math(operation, *operands):
        return add(tree, "ShaderNodeMath", enumerate(operands), operation=operation)[0]

    def vector(operation, *operands):
        return add(tree, "ShaderNodeVectorMath", enumerate(operands), operation=operation)[0]

    pace = MANIFEST["fps"] * scene.render.fps_base / scene.render.fps
    played = math(
        "MULTIPLY", math("SUBTRACT", add(tree, "GeometryNodeInputSceneTime")["Frame"], scene.frame_start), pace
    )
    place = add(tree, "ShaderNodeClamp", {"Value": played, "Max": last})[0]
    slot, frame, share = add(tree, "GeometryNodeInputIndex")[0], math("FLOOR", place), math("FRACT", place)
    u = math("DIVIDE", math("ADD", math("MODULO", slot, width), 0.5), width)
    row = math("ADD", math("FLOOR", math("DIVIDE", slot, width)), 0.5)

    def texel(frame):
        down = math("MULTIPLY_ADD", frame, MANIFEST["rows_per_frame"], row)
        return add(tree, "ShaderNodeCombineXYZ", {"X": u, "Y": math("MULTIPLY_ADD", down, -1 / height, 1)})[0]

    texels = texel(frame), texel(math("MINIMUM", math("ADD", frame, 1), last))

    def read(texture):
        image = bpy.data.images.load(str(SCRIPT.parent / texture["file"]))
        image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"
        a, b = (
            add(tree, "GeometryNodeImageTexture", {"Image": image, "Vector": at}, interpolation="Closest")
            for at in texels
        )
        three = vector("MULTIPLY_ADD", vector("SUBTRACT", b["Color"], a["Color"]), share, a["Color"])
        return three, math("MULTIPLY_ADD", math("SUBTRACT", b["Alpha"], a["Alpha"]), share, a["Alpha"])

    (position, radius), (colour, alpha) = map(read, MANIFEST["textures"])
    x, y, z = add(tree, "ShaderNodeSeparateXYZ", {0: position})
    upright = add(tree, "ShaderNodeCombineXYZ", {"X": x, "Y": math("MULTIPLY", z, -1), "Z": y})[0]
    points = add(tree, "GeometryNodePoints", {"Count": MANIFEST["slots"], "Position": upright, "Radius": radius})[0]
    for name, value in ("colour", colour), ("clear", math("SUBTRACT", 1, alpha)):
        inputs = {"Geometry": points, "Name": name, "Value": value}
        points = add(tree, "GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT_VECTOR")[0]
    points = add(
        tree, "GeometryNodeDeleteGeometry", {"Geometry": points, "Selection": math("LESS_THAN", radius, 1e-12)}
    )[0]
    add(
        tree,
        "NodeGroupOutput",
        {0: add(tree, "GeometryNodeSetMaterial", {"Geometry": points, "Material": material()})[0]},
    )
    return tree


made = bpy.data.objects.new(SCRIPT.stem, bpy.data.meshes.new(SCRIPT.stem))
made.modifiers.new("Points", "NODES").node_group = player()
bpy.context.scene.collection.objects.link(made)
