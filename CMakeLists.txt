cmake_minimum_required(VERSION 3.25)
project(minke VERSION 0.2.0 DESCRIPTION "A compiler for Kubernetes ingress rules" LANGUAGES C CXX)

option(MINKE_WERROR "Treat warnings as errors" OFF)
set(MINKE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")
option(MINKE_FUZZ "Build the targets in fuzz/ with libFuzzer, which needs Clang" OFF)

include(CTest)
include(cmake/toolchain.cmake)
include(cmake/components.cmake)

# Every folder with a CMakeLists.txt is one component, and names what it may link.
file(GLOB components CONFIGURE_DEPENDS runtime/*/CMakeLists.txt compiler/*/CMakeLists.txt
     cli/*/CMakeLists.txt)
foreach(component IN LISTS components)
  cmake_path(GET component PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
set_target_properties(llhttp PROPERTIES UNITY_BUILD OFF) # Its files declare the same names differently.
add_subdirectory(cli)
add_subdirectory(bench)
if(BUILD_TESTING)
  add_subdirectory(fuzz)
  add_subdirectory(tests/golden)
endif()
include(cmake/install.cmake)
