part = {
  'sources': files(
    'post.c',
  ),
  'provides': [],
}
