part = {
  'sources': files(
    'sender.c',
    'service.c',
  ),
  'provides': ['--stream'],
}
