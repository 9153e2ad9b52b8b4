"""Run inside Blender by exports.py: imports each glTF and exports it again, as docs/blender.md tells a modder to."""

import sys

import bpy  # type: ignore[import-not-found]
import numpy

vars(numpy)["bool"] = bool  # Debian's Blender 3.4 uses this name, which its numpy has dropped.

for path in sys.argv[sys.argv.index("--") + 1 :]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 60
    bpy.ops.import_scene.gltf(filepath=path)
    bpy.ops.export_scene.gltf(filepath=path.replace(".glb", "-blender.glb"))
