formats += {'numpy': ['npy', files('numpy.c', 'npy_read.c', 'npy_write.c'), []]}

libzip = dependency('libzip', required: get_option('npz'))
if libzip.found()
  formats += {'npz': ['npz', files('npz.c', 'npy_read.c'), libzip]}
else
  left_out_plugins += {'.npz': 'npz'}
endif
