part = {
  'sources': files(
    'bindings.c',
    'controllers.c',
    'keyframes.c',
    'score.c',
    'service.c',
    'setup.c',
  ),
  'provides': ['bind', 'unbind', '*@*', 'controls.*', 'timeline.curve', 'timeline.loop',
               'timeline.fade'],
}
