# SDL.h would bring in every intrinsic of the processor, which is half of all that the compiler reads.
sdl = declare_dependency(dependencies: dependency('sdl2', version: '>= 2.0.18', include_type: 'system'),
                         compile_args: '-DSDL_DISABLE_IMMINTRIN_H')
maths = cc.find_library('m')
liblo = dependency('liblo', required: get_option('osc'))
host_includes = include_directories('.', 'include')

foreach folder : ['base', 'gpu', 'glsl', 'behaviour', 'state', 'step', 'render', 'io', 'run', 'ui',
                  'control', 'cli']
  subdir(folder)
endforeach

# What needs no GPU, so that unit tests and fuzzers can link it alone.
core_dependencies = [sdl, maths, liblo, jpeg, dependency('inih'), dependency('libpng'),
                     dependency('libxxhash'), dependency('zlib'), dependency('threads')]
core = declare_dependency(
  link_with: static_library(
    'core', base_sources, gpu_card_sources, glsl_text_sources, behaviour_value_sources, io_sources,
    c_args: liblo.found() ? ['-DMOTES_OSC'] : [],
    include_directories: host_includes,
    dependencies: core_dependencies,
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: host_includes,
  dependencies: core_dependencies,
)

glad_program = find_program('glad')
if not run_command(glad_program, '--help', check: false).stdout().contains('--merge')
  error(glad_program.full_path(), 'is not glad 2, which python3-glad is only from Debian 12 and',
        'Ubuntu 24.04 on. Run `pip install --user glad2`, put ~/.local/bin first in PATH, and try again.')
endif
glad_sources = custom_target(
  'glad',
  output: ['gl.c', 'gl.h'],
  command: [find_program('generate-glad'), glad_program, '@OUTDIR@'],
)
glad = declare_dependency(
  link_with: static_library('glad', glad_sources, c_args: ['-w', '-isystem', meson.current_build_dir() / 'glad'],
                            gnu_symbol_visibility: 'hidden'),
  sources: glad_sources[1],
  compile_args: ['-isystem', meson.current_build_dir() / 'glad'],
)

host_sources = [files('main.c'), cli_sources, control_sources, ui_sources, run_sources, render_sources,
                step_sources, state_sources, behaviour_sources, glsl_sources, gpu_sources]
host_dependencies = [core, glad, ui_dependencies, control_dependencies,
                     dependency('cglm', include_type: 'system'),
                     dependency('libcjson', include_type: 'system'), cc.find_library('dl', required: false)]
install_headers('include/motes/plugin.h', subdir: 'motes')
