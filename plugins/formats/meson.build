# motes finds a format by its extension, so each plugin is linked under the names of all of its own.
formats_dir = plugin_dir / 'formats'
subdir('common')

# Each folder adds its plugins to this: for each, its extensions, its sources and its libraries.
formats = {}
# And any programs that they run, which go beside them: for each, its sources and its libraries.
format_helpers = {}
# And any sources that a fuzzer calls directly, by its name.
fuzzed_sources = {}
foreach folder : ['text', 'ply', 'numpy', 'vtk', 'pictures', 'exr', 'pam', 'video', 'meshes']
  subdir(folder)
endforeach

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
foreach name, helper : format_helpers
  bundled_plugins += executable(name, helper[0], dependencies: [common, helper[1]], install: true, install_dir: formats_dir)
endforeach
