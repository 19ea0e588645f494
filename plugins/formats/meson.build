# motes finds a format by its extension, so each plugin is linked under the names of all of its own.
formats_dir = plugin_dir / 'formats'
common = declare_dependency(
  link_with: static_library(
    'common', 'common/bridge.c', 'common/columns.c', 'common/decimal.c', 'common/lines.c',
    'common/reader.c', 'common/records.c', 'common/values.c', 'meshes/run_helper.c',
    'pictures/bitmap.c', 'video/ffmpeg.c', 'video/video_scan.c',
    dependencies: [lib, motes_plugin], gnu_symbol_visibility: 'hidden', pic: true),
  include_directories: '.',
  dependencies: [lib, motes_plugin],
)

# For each plugin: its extensions, its sources, and the libraries that it needs.
formats = {
  'text': ['csv xyz txt pts tsv',
           files('text/text.c', 'text/csv_cells.c', 'text/csv_header.c', 'text/csv_read.c',
                 'text/csv_rows.c', 'text/csv_write.c', 'text/xyz.c'),
           dependency('threads')],
  'ply': ['ply', files('ply/ply.c', 'ply/ply_read.c', 'ply/ply_write.c'), []],
  'numpy': ['npy', files('numpy/numpy.c', 'numpy/npy_read.c', 'numpy/npy_write.c'), []],
  'vtk': ['vtp vti', files('vtk/vtk.c'), []],
  'png': ['png', files('pictures/png.c'), dependency('libpng')],
  'hdr': ['hdr', files('pictures/hdr.c'), []],
  'exr': ['exr', files('exr/exr.c'), dependency('zlib')],
  'video': ['mp4 webm mov gif avi m4v mkv mpg ogv aac aiff flac m4a mp3 ogg opus wav',
            files('video/video.c', 'video/read.c', 'video/sound.c', 'video/write.c'), []],
}

jpeg = dependency('libjpeg', required: get_option('jpeg'))
if jpeg.found()
  formats += {'jpeg': ['jpg jpeg', files('pictures/jpeg.c'), jpeg]}
else
  left_out_plugins += {'.jpg': 'jpeg', '.jpeg': 'jpeg'}
endif

obj_text = files('meshes/obj_text.c')
assimp = dependency('assimp', required: get_option('meshes'), include_type: 'system')
if assimp.found()
  formats += {'meshes': ['obj stl gltf glb', files('meshes/meshes.c'), []]}
  bundled_plugins += executable('motes-mesh', 'meshes/helper.c', 'meshes/import.c', obj_text,
                                dependencies: [common, assimp], install: true, install_dir: formats_dir)
else
  left_out_plugins += {'.obj': 'meshes', '.stl': 'meshes', '.gltf': 'meshes', '.glb': 'meshes'}
endif

# Links from an earlier configuration may lead to plugins that are now left out.
run_command('find', meson.current_build_dir(), '-maxdepth', '1', '-name', '*.so', '-type', 'l', '-delete', check: true)
foreach name, format : formats
  bundled_plugins += shared_module(name, format[1], name_prefix: '', dependencies: [common, format[2]],
                                   gnu_symbol_visibility: 'hidden', install: true, install_dir: formats_dir)
  foreach extension : format[0].split()
    if extension != name
      run_command('ln', '-sf', name + '.so', meson.current_build_dir() / extension + '.so', check: true)
      install_symlink(extension + '.so', pointing_to: name + '.so', install_dir: formats_dir)
    endif
  endforeach
endforeach
