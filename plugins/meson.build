motes_plugin = declare_dependency(include_directories: include_directories('../host/include'),
                                  dependencies: maths)

foreach name : ['attractors', 'birds', 'boids', 'fluid', 'life', 'marbling', 'molecules', 'mpm',
                'nbody', 'newtonian', 'settle', 'slime', 'waves']
  subdir(name)
endforeach

# The targets of the formats and the inputs; and for what users may ask of those that are not built,
# the options that bring them.
bundled_plugins = []
left_out_plugins = {}
subdir('formats')
subdir('inputs')
