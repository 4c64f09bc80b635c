minke_component(artifact USES model base)
