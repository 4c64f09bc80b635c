minke_component(prove USES automaton match artifact base)
