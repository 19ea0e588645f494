ui_sources = files('../app/window.c', '../app/window_user.c', 'actions.c', 'editor.c', 'gauges.c',
                   'input.c', 'keys.c', 'screen.c', 'view.c')
ui_dependencies = []
ui_sources += files('no_panel.c')
