formats += {'png': ['png', files('png.c'), dependency('libpng')], 'hdr': ['hdr', files('hdr.c'), []]}

jpeg = dependency('libjpeg', required: get_option('jpeg'))
if jpeg.found()
  formats += {'jpeg': ['jpg jpeg', files('jpeg.c'), jpeg]}
else
  left_out_plugins += {'.jpg': 'jpeg', '.jpeg': 'jpeg'}
endif
