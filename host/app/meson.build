app_sources = files(
  'change.c', 'check.c', 'cloud.c', 'commands.c', 'draft.c', 'headless.c', 'journal.c', 'list.c',
  'log.c', 'lone_shader.c', 'new.c', 'open.c', 'options.c', 'outputs.c', 'pacer.c', 'progress.c',
  'queries.c', 'reload.c', 'remote.c', 'save.c', 'saved_run.c', 'scene.c', 'session.c',
  'settings.c', 'window.c', 'window_user.c',
)
