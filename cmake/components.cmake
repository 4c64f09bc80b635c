# How a folder becomes a target.

# Gives TARGET the project's include path and warnings.
function(minke_configure target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${MINKE_WARNINGS}>)
endfunction()

# minke_component(NAME [BY_FOLDER] [USES component...] [LIBRARIES library...] [TEST_USES component...])
#
# Builds this folder's sources as the library minke_NAME, and its *_test.cc files as the program
# NAME_test. USES lists the components whose headers it may include; tests/test_layout.py checks it.
# With BY_FOLDER, each subfolder is compiled as a batch of its own, and so has its own private names.
function(minke_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BY_FOLDER" "" "USES;LIBRARIES;TEST_USES")
  list(TRANSFORM arg_USES PREPEND minke_)
  list(TRANSFORM arg_TEST_USES PREPEND minke_)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  set(tests ${sources})
  list(FILTER sources EXCLUDE REGEX "_test\\.cc$")
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")

  add_library(minke_${name} STATIC ${sources})
  minke_configure(minke_${name})
  target_link_libraries(minke_${name} PUBLIC ${arg_USES} ${arg_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY MINKE_COMPONENTS minke_${name})

  if(arg_BY_FOLDER)
    set_target_properties(minke_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
      file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${source})
      string(REGEX REPLACE "/.*" "" folder ${relative})
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
  endif()

  if(BUILD_TESTING AND tests)
    add_executable(${name}_test ${tests})
    minke_configure(${name}_test)
    # Test code takes longer to optimise than to run.
    target_compile_options(${name}_test PRIVATE -O0 -U_FORTIFY_SOURCE)
    target_link_libraries(${name}_test PRIVATE minke_${name} ${arg_TEST_USES} minke_test_main)
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
    add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endfunction()

if(BUILD_TESTING)
  find_package(Catch2 2 REQUIRED)
  add_library(minke_test_main STATIC tests/unit/main.cc)
  target_compile_options(minke_test_main PRIVATE -O0 -U_FORTIFY_SOURCE)
  if(MINKE_SANITIZE)
    target_compile_options(minke_test_main PRIVATE -fno-sanitize=undefined) # It is all Catch2's code.
  endif()
  target_link_libraries(minke_test_main PUBLIC Catch2::Catch2)
endif()
