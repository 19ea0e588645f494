# Plain C helpers that know nothing of a run: strings, arrays, paths, errors and typed rows. The
# host and the bundled plugins each link their own copy, and share nothing through it.
maths = cc.find_library('m')
isal = dependency('libisal') # Whatever calls deflate.c links it.
lib_includes = include_directories('..')
lib = declare_dependency(
  link_with: static_library(
    'lib', 'deflate.c', 'error.c', 'file.c', 'layout.c', 'memory.c', 'number.c', 'parallel.c', 'path.c',
    'process.c', 'text.c',
    dependencies: isal.partial_dependency(compile_args: true, includes: true),
    include_directories: lib_includes, gnu_symbol_visibility: 'hidden', pic: true),
  include_directories: lib_includes,
  dependencies: [maths, dependency('threads')],
)
