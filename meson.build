project(
  'motes', 'c',
  version: files('VERSION'),
  meson_version: '>= 0.61',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments('-Wshadow', '-Wconversion', '-Wformat=2', '-Wvla', '-Wstrict-prototypes',
                      '-Wmissing-prototypes', '-Wno-missing-field-initializers', language: 'c')

add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')

data_dir = get_option('datadir') / 'motes'
plugin_dir = get_option('libdir') / 'motes' / 'plugins'

fs = import('fs')
relative_to = ['realpath', '-ms', '--relative-to']
prefix = get_option('prefix')

# SDL.h would bring in every intrinsic of the processor, which is half of all that the compiler reads.
sdl = declare_dependency(dependencies: dependency('sdl2', version: '>= 2.0.18', include_type: 'system'),
                         compile_args: '-DSDL_DISABLE_IMMINTRIN_H')

subdir('lib')
subdir('plugins')
subdir('host')
motes = executable('motes', 'host/main.c', dependencies: host, gnu_symbol_visibility: 'hidden', install: true)

# What goes in share/motes, and the folder that each comes from.
data_folders = part_data
foreach folder : ['config', 'examples', 'shaders/motes', 'shaders/behaviour', 'shaders/state', 'shaders/step',
                  'shaders/render']
  data_folders += {folder: meson.current_source_dir() / folder}
endforeach
# The build tree links to them instead, so that what is watched is the source.
linked_data = meson.current_build_dir() / 'data'
run_command('rm', '-rf', linked_data, check: true)
run_command('mkdir', '-p', linked_data / 'shaders', check: true)
run_command('ln', '-s', meson.current_source_dir() / 'host/include', linked_data, check: true)
# motes reads the manual's table of built-in names.
run_command('ln', '-s', meson.current_source_dir() / 'docs/names.md', linked_data / 'shaders', check: true)
install_data('docs/names.md', install_dir: data_dir / 'shaders')
foreach name, folder : data_folders
  run_command('ln', '-s', folder, linked_data / name, check: true)
  install_subdir(folder, install_dir: data_dir / name, strip_directory: true)
endforeach

# Each behaviour's sources are installed beside it, for `motes new --from`.
plugin_recipes = run_command('find', 'plugins', '-name', 'meson.build', '-printf', '%P\n', check: true)
install_subdir('plugins', install_dir: plugin_dir, strip_directory: true,
               exclude_directories: ['formats', 'inputs'], exclude_files: plugin_recipes.stdout().split())

subdir('tools/packaging')
subdir('tests')
