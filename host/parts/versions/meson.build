part = {
  'sources': files(
    'service.c',
    'store.c',
  ),
  'provides': ['versions', 'revert'],
}
