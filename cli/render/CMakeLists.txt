minke_component(render USES core diag match artifact base)
