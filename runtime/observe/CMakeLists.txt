minke_component(observe USES base net http fetch artifact proxy)
