# Precompiles the system headers that most files include, for Clang. That halves a sanitizer's build.
#
# The result lies in MINKE_PRECOMPILE_DIR, outside the checkout, because ccache hashes it with the
# paths in it. So checkouts in different folders still share their objects.

set(includes "")
foreach(name algorithm array chrono deque expected filesystem functional map memory mutex optional
             random ranges set span string thread unordered_map unordered_set variant vector
             fmt/format.h nlohmann/json.hpp)
  string(APPEND includes "#include <${name}>\n")
endforeach()
string(SHA1 key "${includes}")
set(header ${MINKE_PRECOMPILE_DIR}/${key}.h)
file(CONFIGURE OUTPUT ${header} CONTENT "${includes}")

# Clang takes it only with the options that made it, and libraries and programs differ in this one.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
get_directory_property(options COMPILE_OPTIONS)
get_directory_property(definitions COMPILE_DEFINITIONS)
list(TRANSFORM definitions PREPEND -D)
separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX23_STANDARD_COMPILE_OPTION}")
set(compile ${CMAKE_CXX_COMPILER} ${flags} ${options} ${definitions} -x c++-header ${header})

execute_process(COMMAND ${compile} -E -dD OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
string(SHA1 key "${compile}${text}")
set(precompiled ${MINKE_PRECOMPILE_DIR}/${key}.pch)
if(NOT EXISTS ${precompiled})
  execute_process(COMMAND ${compile} -fpch-instantiate-templates -Xclang -fno-pch-timestamp
                          -o ${precompiled} COMMAND_ERROR_IS_FATAL ANY)
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-include-pch;${precompiled}>")
if(CCACHE)
  list(INSERT CMAKE_CXX_COMPILER_LAUNCHER 1 CCACHE_SLOPPINESS=pch_defines,time_macros)
endif()
