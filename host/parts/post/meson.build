part = {
  'sources': files(
    'passes.c',
    'post.c',
  ),
  'provides': [],
}
