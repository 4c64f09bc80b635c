pkg_check_modules(nghttp2 REQUIRED IMPORTED_TARGET GLOBAL libnghttp2)

# Debian backports these flood limits, so the version number says nothing.
include(CheckLibraryExists)
foreach(limit stream_reset_rate_limit max_continuations)
  check_library_exists("${nghttp2_LINK_LIBRARIES}" nghttp2_option_set_${limit} "" HAVE_${limit})
  if(NOT HAVE_${limit})
    message(FATAL_ERROR "nghttp2 lacks ${limit}: use 1.61 or later, or Debian's 1.52.0-1+deb12u3")
  endif()
endforeach()

# Debian ships llhttp as sources. Only its strict mode is safe in a proxy.
find_path(LLHTTP_SOURCES llhttp.c PATHS /usr/share/llhttp REQUIRED)
find_path(LLHTTP_HEADERS llhttp.h PATHS /usr/share/include/llhttp REQUIRED)
add_library(llhttp STATIC ${LLHTTP_SOURCES}/api.c ${LLHTTP_SOURCES}/http.c ${LLHTTP_SOURCES}/llhttp.c)
target_include_directories(llhttp SYSTEM PUBLIC ${LLHTTP_HEADERS})
target_compile_definitions(llhttp PUBLIC LLHTTP_STRICT_MODE=1)

minke_component(http USES base net LIBRARIES llhttp PkgConfig::nghttp2)
