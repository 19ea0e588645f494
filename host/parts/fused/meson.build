part = {
  'sources': files(
    'fused.c',
  ),
  'provides': [],
}
