minke_component(model USES base LIBRARIES PkgConfig::re2)
target_compile_options(minke_model PRIVATE -ftree-vectorize)
