part = {
  'sources': files(
    'mesh.c',
    'mesh_tidy.c',
    'mesh_triangles.c',
    'mesh_volume.c',
    'surfaces.c',
  ),
  'provides': ['mesh parameters'],
}
