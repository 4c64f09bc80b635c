add_executable(bench_parse EXCLUDE_FROM_ALL parse/main.cc)
minke_configure(bench_parse)
target_link_libraries(bench_parse PRIVATE minke_base PkgConfig::yaml_cpp)
