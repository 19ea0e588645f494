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

subdir('host')
subdir('tests/unit')
