# Each benchmark's programs are declared in its own .cmake file.
file(GLOB benchmarks CONFIGURE_DEPENDS *.cmake)
foreach(benchmark IN LISTS benchmarks)
  include(${benchmark})
endforeach()
