add_executable(bench_reach EXCLUDE_FROM_ALL reach/main.cc)
minke_configure(bench_reach)
target_link_libraries(bench_reach PRIVATE minke_driver minke_prove)
