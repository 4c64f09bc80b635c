minke_component(admin USES artifact base router net observe proxy)

# The page's files become string constants, which page.cc includes.
set(page_constants "")
foreach(type Html Css Js)
  string(TOLOWER page/page.${type} path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(APPEND page_constants "constexpr std::string_view kPage${type} = R\"page(${text})page\";\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "@page_constants@" @ONLY)
target_include_directories(minke_admin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
