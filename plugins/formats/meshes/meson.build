wanted = get_option('meshes')
mesh_libraries = [dependency('assimp', required: wanted, include_type: 'system'),
                  dependency('draco', required: wanted, include_type: 'system'),
                  cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h', required: wanted),
                  dependency('libcjson', include_type: 'system'), dependency('cglm', include_type: 'system')]
can_read_meshes = add_languages('cpp', required: wanted, native: false)
foreach library : mesh_libraries
  can_read_meshes = can_read_meshes and library.found()
endforeach

plain_meshes = files('model.c', 'obj.c', 'ply_faces.c', 'stl.c', 'words.c')
gltf = files('gltf.c', 'gltf_data.c')
fuzzed_sources += {'fuzz_obj': plain_meshes, 'fuzz_stl': plain_meshes, 'fuzz_ply_faces': plain_meshes,
                   'fuzz_gltf': gltf + files('model.c')}
if can_read_meshes
  formats += {'meshes': ['obj stl gltf glb', files('meshes.c'), []]}
  format_helpers += {'motes-mesh': [files('helper.c', 'assimp.c', 'draco.cpp') + plain_meshes + gltf, mesh_libraries]}
else
  left_out_plugins += {'.obj': 'meshes', '.stl': 'meshes', '.gltf': 'meshes', '.glb': 'meshes'}
endif
