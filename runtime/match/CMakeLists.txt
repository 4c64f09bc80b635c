minke_component(match USES artifact base)
target_compile_options(minke_match PRIVATE -ftree-vectorize)
