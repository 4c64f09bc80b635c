minke_component(link USES automaton codegen artifact base TEST_USES router)
