minke_component(render USES core cases prove diag match artifact base)
