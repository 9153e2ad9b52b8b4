"""Run inside Blender by fbx_poses.py: writes an FBX's vertices at each [take, seconds], in the file's axes and units.

A take that Blender does not import gets null.
"""
import json, sys

import bpy
from io_scene_fbx import parse_fbx

path, requests, answers = sys.argv[-3:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath=path, use_manual_orientation=True, axis_forward="Y", axis_up="Z", anim_offset=0)
settings = next(element for element in parse_fbx.parse(path)[0].elems if element.id == b"GlobalSettings").elems[-1]
metres_per_unit = next(entry.props[-1] for entry in settings.elems if entry.props[0] == b"UnitScaleFactor") / 100
scene = bpy.context.scene
bones = [(bone, bone.matrix_basis.copy()) for thing in scene.objects if thing.pose for bone in thing.pose.bones]
bases = [(thing, thing.matrix_basis.copy()) for thing in scene.objects]


def vertices(take, seconds):
    # What a take does not key would keep the previous take's value.
    for target, basis in bones + bases:
        target.matrix_basis = basis
    for thing in scene.objects:
        actions = (action for action in bpy.data.actions if action.name.startswith(f"{thing.name}|{take}|") or action.name == f"{thing.name}|{take}")
        thing.animation_data_create().action = next(actions, None)
    if not any(thing.animation_data.action for thing in scene.objects):
        return None
    frame = seconds * scene.render.fps / scene.render.fps_base
    scene.frame_set(int(frame), subframe=frame % 1)
    meshes = (thing.evaluated_get(bpy.context.evaluated_depsgraph_get()) for thing in scene.objects if thing.type == "MESH")
    return [list(mesh.matrix_world @ vertex.co / metres_per_unit) for mesh in meshes for vertex in mesh.data.vertices]


with open(answers, "w") as file:
    json.dump([vertices(*request) for request in json.loads(requests)], file)
