common = declare_dependency(
  link_with: static_library(
    'common', 'bridge.c', 'columns.c', 'decimal.c', 'lines.c', 'reader.c', 'records.c', 'values.c',
    '../meshes/run_helper.c', '../video/ffmpeg.c', '../video/video_scan.c',
    include_directories: '..', dependencies: [lib, motes_plugin], gnu_symbol_visibility: 'hidden', pic: true),
  include_directories: '..',
  dependencies: [lib, motes_plugin],
)
