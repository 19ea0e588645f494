assimp = dependency('assimp', required: get_option('meshes'), include_type: 'system')
part = {
  'sources': files(
    'formats.c',
    'mesh.c',
    'mesh_volume.c',
  ),
  'needs': ['points'],
  'can_build': assimp.found(),
  'programs': {'motes-mesh': [files('reader/import.c', 'reader/main.c', 'reader/obj_text.c'), assimp]},
  'provides': ['.obj', '.stl', '.gltf', '.glb', 'mesh parameters'],
}
