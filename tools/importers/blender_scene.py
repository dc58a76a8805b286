"""Run inside Blender: import a file, report its bounds, and render it from a camera."""

import json
import math
import sys

import bpy
import numpy

source, picture, view = sys.argv[-3:]
view = json.loads(view)

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
if source.endswith(".obj"):
    bpy.ops.wm.obj_import(filepath=source)
elif bpy.app.version < (4,):
    numpy.bool = bool  # its importer predates the numpy that Debian gives it
    bpy.ops.import_scene.gltf(filepath=source, convert_lighting_mode="COMPAT")
else:
    bpy.ops.import_scene.gltf(filepath=source, export_import_convert_lighting_mode="COMPAT")

x, y, z = view["position"]
bpy.ops.object.camera_add(
    location=(x, -z, y), rotation=(math.pi / 2, 0, -math.radians(view["yaw"]))
)
scene.camera = bpy.context.object
scene.camera.data.sensor_fit = "VERTICAL"
scene.camera.data.angle_y = math.radians(view["fov"])
if source.endswith(".obj"):  # it has no lights
    bpy.ops.object.light_add(type="POINT", location=(x, -z, 1))
    light = bpy.context.object.data
    light.use_nodes, light.energy = True, 60
    falloff = light.node_tree.nodes.new("ShaderNodeLightFalloff")
    falloff.inputs["Strength"].default_value = 1
    emission = light.node_tree.nodes["Emission"]
    light.node_tree.links.new(falloff.outputs["Constant"], emission.inputs["Strength"])

scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.use_denoising = 48, False
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = view["size"]
scene.render.filepath = picture
bpy.ops.render.render(write_still=True)

meshes = [thing for thing in scene.objects if thing.type == "MESH"]
report = {
    "version": bpy.app.version_string,
    "triangles": sum(len(thing.data.polygons) for thing in meshes),
    "missing textures": [
        image.name for image in bpy.data.images if image.source == "FILE" and not image.size[0]
    ],
    "doors": sum(thing.name.startswith("door_") for thing in meshes),
}
print("REPORT", json.dumps(report))
