formats += {'vtk': ['vtp vti', files('vtk.c'), []]}
