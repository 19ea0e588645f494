sim_sources = files('adopt.c', 'grid.c', 'history.c', 'monitor.c', 'sim.c', 'store.c', 'survey.c')
