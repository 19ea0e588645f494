part = {
  'sources': files(
    'mesh.c',
    'mesh_volume.c',
    'surfaces.c',
  ),
  'provides': ['mesh parameters'],
}
