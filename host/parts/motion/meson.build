part = {
  'sources': files(
    'motion.c',
  ),
  'provides': [],
}
