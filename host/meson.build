sdl = dependency('sdl2', version: '>= 2.0.18', include_type: 'system')
maths = cc.find_library('m')
liblo = dependency('liblo', required: get_option('osc'))
host_includes = include_directories('.', 'include')

subdir('base')
subdir('io')

# What needs no GPU, so that unit tests and fuzzers can link it alone.
core_dependencies = [sdl, maths, liblo, dependency('inih'), dependency('libpng'),
                     dependency('libxxhash'), dependency('threads')]
core = declare_dependency(
  link_with: static_library(
    'core', base_sources, io_sources,
    c_args: liblo.found() ? ['-DMOTES_OSC'] : [],
    include_directories: host_includes,
    dependencies: core_dependencies,
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: host_includes,
  dependencies: core_dependencies,
)
