part = {
  'sources': files(
    'autosave_folder.c',
    'service.c',
  ),
  'provides': ['--resume'],
}
