jpeg = dependency('libjpeg', required: get_option('jpeg'))
part = {
  'sources': files(
    'bitmap.c',
    'formats.c',
    'hdr_read.c',
    'png_read.c',
  ) + files(jpeg.found() ? 'jpeg_read.c' : 'jpeg_missing.c'),
  'dependencies': jpeg.found() ? [jpeg] : [],
  'provides': ['.png', '.jpg', '.jpeg', '.hdr'],
}
