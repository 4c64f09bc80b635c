minke_component(admin USES artifact base router net observe proxy)

# The page's files become a list of names and texts, which page.cc includes.
file(GLOB page_paths CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
set(page_files "")
foreach(path ${page_paths})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(APPEND page_files "NamedText{\"/${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "constexpr std::array kPageFiles{\n@page_files@};\n" @ONLY)
target_include_directories(minke_admin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
