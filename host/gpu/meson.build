core_sources += files(
  'buffer.c',
  'card.c',
  'channel.c',
  'compile_worker.c',
  'compiler.c',
  'context.c',
  'devices.c',
  'driver_build.c',
  'long_buffer.c',
  'profile.c',
  'program.c',
  'program_cache.c',
)
