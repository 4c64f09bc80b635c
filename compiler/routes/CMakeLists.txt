minke_component(routes USES prove automaton identity manifest diag model base)
# It calls the registry, which is the driver's.
target_link_libraries(minke_routes INTERFACE $<LINK_ONLY:minke_driver>)
