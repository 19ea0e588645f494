part = {
  'sources': [],
  'provides': [],
}
