core_sources += files(
  'behaviour.c',
  'guarded_call.c',
  'hook_host.c',
  'hooks.c',
  'locate.c',
  'params.c',
  'plugin.c',
  'prelude.c',
  'shader.c',
  'surroundings.c',
  'words.c',
  'wrapper.c',
)
