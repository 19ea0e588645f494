assimp = dependency('assimp', required: get_option('meshes'), include_type: 'system')
part = {
  'sources': files(
    'mesh.c',
    'mesh_volume.c',
    'surface.c',
  ),
  'needs': ['points', 'ply'],
  'can_build': assimp.found(),
  'programs': {'motes-mesh': [files('reader/import.c', 'reader/main.c', 'reader/obj_text.c'), assimp]},
  'provides': [],
}
