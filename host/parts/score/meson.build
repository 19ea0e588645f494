part = {
  'sources': files(
    'bindings.c',
    'controllers.c',
    'keyframes.c',
    'score.c',
    'score_commands.c',
    'score_drive.c',
  ),
  'provides': [],
}
