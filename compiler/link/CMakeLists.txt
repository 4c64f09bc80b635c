minke_component(link USES automaton)
