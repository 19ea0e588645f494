core_sources += files(
  'actions.c',
  'call.c',
  'command_words.c',
  'commands.c',
  'controls.c',
  'progress.c',
  'queries.c',
  'remote.c',
  'reply.c',
  'throttle.c',
)
