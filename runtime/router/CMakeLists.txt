minke_component(router USES artifact model base)
