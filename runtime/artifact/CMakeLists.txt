minke_component(artifact USES base LIBRARIES PkgConfig::re2)
