obj_text = files('obj_text.c')
fuzzed_sources += {'fuzz_obj': obj_text}
assimp = dependency('assimp', required: get_option('meshes'), include_type: 'system')
if assimp.found()
  formats += {'meshes': ['obj stl gltf glb', files('meshes.c'), []]}
  format_helpers += {'motes-mesh': [files('helper.c', 'import.c') + obj_text, assimp]}
else
  left_out_plugins += {'.obj': 'meshes', '.stl': 'meshes', '.gltf': 'meshes', '.glb': 'meshes'}
endif
