fuzzed_sources += {'fuzz_picture': files('tags.c')}
picture_extensions = 'png apng jpg jpeg jfif webp tif tiff heic heif avif hdr svg'
vips = dependency('vips', version: '>= 8.12', required: get_option('pictures'), include_type: 'system')
lcms = dependency('lcms2', required: get_option('pictures'))
if vips.found() and lcms.found()
  vips_prefix = declare_dependency(compile_args: '-DMOTES_VIPS_PREFIX="@0@"'.format(vips.get_variable('prefix')))
  formats += {'pictures': [picture_extensions, files('read.c', 'tags.c', 'pixels.c'),
                           [vips, vips_prefix, lcms, dependency('zlib')]]}
else
  foreach extension : picture_extensions.split()
    left_out_plugins += {'.' + extension: 'pictures'}
  endforeach
endif
