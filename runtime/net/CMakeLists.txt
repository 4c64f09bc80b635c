minke_component(net USES base)
