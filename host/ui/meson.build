ui_sources = files('actions.c', 'editor.c', 'gauges.c', 'input.c', 'keys.c', 'screen.c', 'view.c')
ui_dependencies = []

imgui = dependency('imgui', required: get_option('panel'), include_type: 'system')
if imgui.found() and add_languages('cpp', required: get_option('panel'), native: false)
  ui_sources += files('panel/instruments.cpp', 'panel/messages.cpp', 'panel/panel.cpp',
                      'panel/parameters.cpp', 'panel/sidebar.cpp', 'panel/theme.cpp',
                      'panel/transport.cpp', 'panel/widgets.cpp')
  ui_dependencies += imgui
else
  ui_sources += files('no_panel.c')
endif
