part = {
  'sources': files(
    'journal.c',
    'replay.c',
    'take_files.c',
  ),
  'provides': [],
}
