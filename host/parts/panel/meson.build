imgui = dependency('imgui', required: get_option('panel'), include_type: 'system')
fontconfig = dependency('fontconfig', required: get_option('panel'), include_type: 'system')
xrandr = dependency('xrandr', required: get_option('panel'))
x11 = dependency('x11', required: get_option('panel'))
libpng = dependency('libpng', required: get_option('panel'))
has_panel = imgui.found() and add_languages('cpp', required: get_option('panel'), native: false)
if has_panel
  # Dear ImGui changes its interface often. imgui_versions.cpp covers this range.
  obstacle = ''
  if imgui.version().version_compare('< 1.86') or imgui.version().version_compare('>= 1.93')
    obstacle = 'The panel needs Dear ImGui 1.86 to 1.92, and this system has @0@.'.format(imgui.version())
  elif not meson.get_compiler('cpp').links(
    '''#include <backends/imgui_impl_opengl3.h>
       int main() { return ImGui_ImplOpenGL3_Init(); }''',
    dependencies: [imgui, cc.find_library('dl', required: false)], name: 'Dear ImGui with OpenGL 3')
    obstacle = 'The panel needs the OpenGL 3 backend of Dear ImGui, which does not link on this system.'
  elif not fontconfig.found()
    obstacle = 'The panel needs the development files of fontconfig, which this system lacks.'
  endif
  has_panel = obstacle == ''
  if not has_panel and get_option('panel').enabled()
    error(obstacle, 'To build without the panel, use -Dpanel=disabled.')
  elif not has_panel
    warning(obstacle, 'Building without the panel.')
  endif
endif

panel_extras = []
foreach other, file : {'score': 'score.cpp', 'sound': 'spectrum.cpp',
                      'versions': ['version_rows.c', 'versions.cpp']}
  if other in built_parts
    panel_extras += files(file)
  endif
endforeach

part = {
  'sources': files(
    'display.c',
    'gauges.c',
    'imgui_versions.cpp',
    'instruments.cpp',
    'layers.cpp',
    'messages.cpp',
    'panel.cpp',
    'parameters.cpp',
    'picker.cpp',
    'plots.cpp',
    'preview.c',
    'service.c',
    'setup.c',
    'sidebar.cpp',
    'theme.cpp',
    'thumbnails.c',
    'transport.cpp',
    'view_tab.cpp',
    'widgets.cpp',
  ) + panel_extras,
  'dependencies': [imgui, fontconfig, xrandr, x11, libpng],
  'can_build': has_panel,
  'provides': ['window.panel'],
}
