file(GLOB commands CONFIGURE_DEPENDS commands/*.cc)
list(FILTER commands EXCLUDE REGEX "/serve\\.cc$")

# A command registers itself, so its object file is linked in whole and not from an archive.
add_library(minke_commands OBJECT ${commands})
minke_configure(minke_commands)
get_property(components GLOBAL PROPERTY MINKE_COMPONENTS)
target_link_libraries(minke_commands PUBLIC ${components})

add_executable(minke main.cc)
minke_configure(minke)
target_link_libraries(minke PRIVATE minke_commands)
set_target_properties(minke PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(minke_serve_command OBJECT commands/serve.cc)
minke_configure(minke_serve_command)
target_link_libraries(minke_serve_command PUBLIC minke_core minke_monitor minke_server)
target_link_libraries(minke PRIVATE minke_serve_command)

add_executable(minke-serve serve_main.cc)
minke_configure(minke-serve)
target_link_libraries(minke-serve PRIVATE minke_serve_command)
set_target_properties(minke-serve PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
