glsl_text_sources = files('changes.c', 'declarations.c', 'lexer.c', 'listing.c', 'loops.c', 'outline.c',
                          'pragmas.c', 'rewrite.c', 'source.c', 'uses.c', 'watch.c')
glsl_sources = files('kernels.c')
