minke_component(prove USES automaton model base)
