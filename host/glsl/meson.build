glsl_text_sources = files('arithmetic.c', 'changes.c', 'declarations.c', 'entries.c', 'grid_adds.c',
                          'grid_specs.c', 'lexer.c',
                          'listing.c', 'loops.c', 'macros.c', 'outline.c', 'pragmas.c',
                          'preprocessor.c', 'rewrite.c', 'samplers.c', 'source.c', 'syntax.c', 'uses.c',
                          'warnings.c')
glsl_sources = files('kernels.c')
