cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Each unit test, the parts that it needs, and what of the plugins it links.
unit_tests = {
  'core/test_base': [[], common],
  'core/test_card': [[], []],
  'core/test_file': [[], []],
  'core/test_preprocessor': [[], []],
  'core/test_reloading': [[], []],
  'core/test_scanner': [['grids', 'births', 'far', 'shapes', 'post', 'meshes'], []],
  'core/test_scene_file': [[], []],
  'core/test_snapshot': [[], []],
  'plugins/formats/test_csv': [[], common],
  'plugins/formats/test_ply': [[], []],
  'plugins/formats/test_points': [[], []],
}
libpng = dependency('libpng', required: false)
if libpng.found()
  unit_tests += {'parts/recording/test_recording': [['recording', 'series'], [common, libpng]]}
endif
if liblo.found()
  unit_tests += {'plugins/inputs/test_osc': [['inputs'], osc_parts]}
endif

foreach path, needs : unit_tests
  can_build = true
  foreach name : needs[0]
    can_build = can_build and name in built_parts
  endforeach
  if can_build
    test(fs.name(path), executable(fs.name(path), path + '.c', 'support/support.c',
                                   include_directories: 'support', dependencies: [host, cmocka, needs[1]],
                                   build_by_default: false),
         env: {'MOTES_PLUGIN_PATH': meson.project_build_root() / 'plugins'}, depends: bundled_plugins,
         timeout: 120)
  endif
endforeach

# tools/fuzz builds these.
foreach file : get_option('fuzzers') ? run_command('find', 'fuzz', '-name', 'fuzz_*.c', check: true).stdout().split() : []
  executable(fs.stem(file), file, fuzzed_sources.get(fs.stem(file), []), dependencies: [host, common, dependency('zlib')],
             link_args: '-fsanitize=fuzzer', export_dynamic: true)
endforeach
