gpu_sources = files('buffer.c', 'context.c', 'profile.c', 'program.c')
