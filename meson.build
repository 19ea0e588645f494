project(
  'motes', 'c',
  version: '1.0.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments('-Wshadow', '-Wconversion', '-Wformat=2', '-Wvla', '-Wstrict-prototypes',
                      '-Wmissing-prototypes', language: 'c')

data_dir = get_option('datadir') / 'motes'
plugin_dir = get_option('libdir') / 'motes' / 'plugins'

# The program finds its files by paths relative to itself, so that an installed tree can be moved.
from_bin = {}
foreach name, folder : {'DATA': data_dir, 'PLUGINS': plugin_dir}
  from_bin += {name: run_command('realpath', '-ms', '--relative-to',
                                 get_option('prefix') / get_option('bindir'),
                                 get_option('prefix') / folder, check: true).stdout().strip()}
endforeach

subdir('host')
motes = executable(
  'motes', host_sources,
  c_args: ['-DMOTES_VERSION="@0@"'.format(meson.project_version()),
           '-DMOTES_DATA_FROM_BIN="@0@"'.format(from_bin['DATA']),
           '-DMOTES_PLUGINS_FROM_BIN="@0@"'.format(from_bin['PLUGINS'])],
  dependencies: host_dependencies,
  gnu_symbol_visibility: 'hidden',
  install: true,
)

# The build tree links to these folders, so that what is watched is the source.
run_command('mkdir', '-p', meson.current_build_dir() / 'data', check: true)
foreach folder : ['shaders', 'config', 'examples']
  run_command('ln', '-sfn', meson.current_source_dir() / folder,
              meson.current_build_dir() / 'data' / folder, check: true)
  install_subdir(folder, install_dir: data_dir)
endforeach

subdir('plugins')
subdir('tests/unit')
