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

core_sources = []
foreach folder : ['base', 'formats', 'gpu', 'glsl', 'behaviour', 'state', 'step', 'render', 'run', 'ui', 'control', 'cli',
                  'parts']
  subdir(folder)
endforeach

# The program finds its files by paths relative to itself, so that an installed tree can be moved.
defines = ['-DMOTES_VERSION="@0@"'.format(meson.project_version())]
if get_option('b_sanitize') != 'none'
  defines += '-DMOTES_SANITIZED'
endif
foreach name, folder : {'DATA': data_dir, 'PLUGINS': plugin_dir, 'INCLUDE': get_option('includedir')}
  path = run_command(relative_to, prefix / get_option('bindir'), prefix / folder, check: true)
  defines += '-DMOTES_@0@_FROM_BIN="@1@"'.format(name, path.stdout().strip())
endforeach

# All but `main`, so that unit tests and fuzzers can link it too.
host_includes = include_directories('.', 'include')
host_dependencies = [sdl, glad, dependency('cglm', include_type: 'system'), dependency('inih'),
                     cc.find_library('dl', required: false), dependency('libcjson', include_type: 'system'),
                     dependency('libxxhash'), isal,
                     dependency('threads'), lib,
                     part_dependencies]
host = declare_dependency(
  link_with: static_library('host', core_sources, part_sources, c_args: defines,
                            include_directories: host_includes, dependencies: host_dependencies,
                            gnu_symbol_visibility: 'hidden'),
  compile_args: defines,
  include_directories: host_includes,
  dependencies: host_dependencies,
)
install_headers('include/motes/plugin.h', 'include/motes/format.h', 'include/motes/input.h', subdir: 'motes')
