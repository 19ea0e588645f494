base_sources = files('error.c', 'file.c', 'layout.c', 'memory.c', 'number.c', 'path.c', 'text.c')
