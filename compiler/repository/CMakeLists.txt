minke_component(repository USES objects yaml diag base LIBRARIES PkgConfig::re2)
