minke_component(monitor USES core admin observe fetch match proxy net base)
