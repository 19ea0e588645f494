# Decides which parts are built, and writes the lists through which the core finds them.
#
# meson_options.txt names the parts. The meson.build of each sets `part` to a dictionary:
#
#   sources       its C files
#   provides      what users ask it for, such as '--record', so that a build without it can
#                 name the option that brings it
#   needs         other parts (optional, as are the rest)
#   hints         GLSL functions without arguments, which do nothing in a build without the part
#   dependencies  libraries
#   can_build     false if something else is missing
#   data          its folders that go in share/motes. Its `shaders` go in share/motes/shaders/NAME.
#
# If a part has one of these files, that defines the hooks through which it joins the core. For
# example far/feature.c defines `const Feature far_feature`.
hook_types = {'feature': 'Feature', 'drawer': 'Drawer', 'surfaces': 'Surfaces', 'setup': 'SetupHooks',
              'service': 'Service', 'allocator': 'Allocator'}

built_parts = []
part_sources = []
part_dependencies = []
part_data = {}
idle_hints = ''
left_out = ''
foreach words, option : left_out_plugins
  left_out += '    {"@0@", "-D@1@=enabled"},\n'.format(words, option)
endforeach
switches = configuration_data()

foreach line : fs.read(meson.project_source_root() / 'meson_options.txt').split('\n')
  name = line.startswith('option(') ? line.split('\'')[1] : ''
  if name == '' or not fs.is_dir(name)
    continue
  endif
  subdir(name)

  is_built = get_option(name).allowed() and part.get('can_build', true)
  foreach library : part.get('dependencies', [])
    is_built = is_built and library.found()
  endforeach
  options = ['-D@0@=enabled'.format(name)]
  foreach other : part.get('needs', [])
    if other not in built_parts
      is_built = false
      options += get_variable('options_for_' + other, ['-D@0@=enabled'.format(other)])
    endif
  endforeach
  if get_option(name).enabled() and not is_built
    error('The part', name, 'needs', ' '.join(options))
  endif

  if not is_built
    set_variable('options_for_' + name, options)
    foreach words : part['provides']
      left_out += '    {"@0@", "@1@"},\n'.format(words, ' '.join(options))
    endforeach
    foreach function : part.get('hints', [])
      idle_hints += 'void @0@() {} '.format(function)
    endforeach
    continue
  endif
  built_parts += name
  switches.set('MOTES_WITH_' + name.to_upper(), 1)
  part_sources += part['sources']
  part_dependencies += part.get('dependencies', [])
  foreach folder : part.get('data', [])
    part_data += {folder: meson.current_source_dir() / name / folder}
  endforeach
  if fs.is_dir(name / 'shaders')
    part_data += {'shaders' / name: meson.current_source_dir() / name / 'shaders'}
  endif
endforeach

lists = ''
foreach kind, type : hook_types
  items = ''
  foreach name : built_parts
    if fs.is_file(name / kind + '.c')
      lists += 'extern const struct @0@ @1@_@2@;\n'.format(type, name, kind)
      items += '&@0@_@1@, '.format(name, kind)
    endif
  endforeach
  lists += 'const struct @0@ *const @1@_list[] = {@2@NULL};\n\n'.format(type, kind, items)
endforeach
names = ''
foreach name : built_parts
  names += '"@0@", '.format(name)
endforeach
core_sources += configure_file(input: 'lists.c.in', output: 'lists.c',
                               configuration: {'LISTS': lists, 'NAMES': names, 'LEFT_OUT': left_out,
                                               'IDLE_HINTS': idle_hints})

# For a part that does more when another is there: #include "parts/built.h", and #ifdef MOTES_WITH_GRIDS.
configure_file(output: 'built.h', configuration: switches)
