part = {
  'sources': files(
    'allocator.c',
    'cuda.c',
  ),
  'provides': [],
}
