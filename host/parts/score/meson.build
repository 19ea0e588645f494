part = {
  'sources': files(
    'bindings.c',
    'controllers.c',
    'keyframes.c',
    'score.c',
    'score_drive.c',
    'service.c',
  ),
  'provides': ['bind', 'unbind'],
}
