minke_component(http USES base net)
