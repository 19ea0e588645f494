part = {
  'sources': files(
    'autosave.c',
    'autosave_folder.c',
  ),
  'provides': [],
}
