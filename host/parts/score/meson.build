part = {
  'sources': files(
    'bindings.c',
    'controllers.c',
    'keyframes.c',
    'score.c',
    'service.c',
    'setup.c',
  ),
  'provides': ['bind', 'unbind', '*@*', 'controls.*', 'timeline.curve', 'timeline.path',
               'timeline.loop', 'timeline.fade'],
}
