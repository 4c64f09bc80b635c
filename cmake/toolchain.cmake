# Compiler and linker settings, and the libraries that several components share.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Files are compiled in batches, since most of the time goes into the headers that they share. So two
# files of one folder cannot use the same private name. Turn it off for quicker edits of one file.
option(CMAKE_UNITY_BUILD "Compile files in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "Files in a batch")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(CheckPIESupported)
check_pie_supported()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let checkouts in different folders share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

add_compile_options(-fstack-protector-strong -fstack-clash-protection -fno-semantic-interposition)
add_link_options(LINKER:-z,relro,-z,now,-z,noexecstack,--as-needed)
if(MINKE_SANITIZE)
  add_compile_options(-fsanitize=${MINKE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS MINKE_SANITIZED)
  add_link_options(-fsanitize=${MINKE_SANITIZE})
elseif(CMAKE_BUILD_TYPE STREQUAL "Release")
  add_compile_options(-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif()
if(MINKE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(MINKE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # This check reads a type's hash before each function called, and an artifact's code has none.
  add_compile_options(-fno-sanitize=function)
  # Later versions mangle one of libfmt's templates differently from g++, which built the library.
  add_compile_options(-fclang-abi-compat=17)
endif()
if(MINKE_PRECOMPILE_DIR)
  include(cmake/precompile.cmake)
endif()
if(MINKE_SANITIZE OR MINKE_PRECOMPILE_DIR)
  # Or __FILE__ and the debug information would keep ccache from sharing objects between folders.
  add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
endif()

# Designated initialisers leave fields at their defaults on purpose.
set(MINKE_WARNINGS -Wall -Wextra -Wshadow -Wimplicit-fallthrough -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND MINKE_WARNINGS -Wno-restrict) # False alarms inside std::string: GCC bug 105329.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  list(APPEND MINKE_WARNINGS -Wno-deprecated-declarations) # Inside libstdc++ 12's std::stable_sort.
endif()
if(MINKE_WERROR)
  list(APPEND MINKE_WARNINGS -Werror)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(yaml_cpp REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
# RE2's pkg-config file asks for C++11.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS "")
