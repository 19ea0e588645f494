ui_sources = files('../app/window.c')
ui_dependencies = []
