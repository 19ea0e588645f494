formats += {'exr': ['exr', files('exr.c'), dependency('zlib')]}
