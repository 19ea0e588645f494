core_sources += files(
  'actions.c',
  'command_words.c',
  'commands.c',
  'hook_commands.c',
  'options.c',
  'outputs.c',
  'progress.c',
  'queries.c',
  'reply.c',
  'script.c',
  'session.c',
  'throttle.c',
)
