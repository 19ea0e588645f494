part = {
  'sources': files(
    'mesh.c',
    'mesh_tidy.c',
    'mesh_triangles.c',
    'mesh_volume.c',
    'surfaces.c',
  ),
  'needs': ['samplers'],
  'provides': ['mesh parameters'],
}
