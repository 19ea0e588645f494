jpeg = dependency('libjpeg', required: get_option('jpeg'))
part = {
  'sources': files(
    'bitmap.c',
    'hdr_read.c',
    'picture.c',
    'picture_texture.c',
    'png_read.c',
  ) + files(jpeg.found() ? 'jpeg_read.c' : 'jpeg_missing.c'),
  'dependencies': jpeg.found() ? [jpeg] : [],
  'provides': [],
}
