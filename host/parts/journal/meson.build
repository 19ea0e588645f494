part = {
  'sources': files(
    'journal.c',
    'replay.c',
    'service.c',
    'take_code.c', 'take_files.c',
  ),
  'provides': ['--journal'],
}
