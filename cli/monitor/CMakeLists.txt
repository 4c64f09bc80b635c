minke_component(monitor USES core admin observe fetch router proxy net model base)
