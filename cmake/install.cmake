# What `cmake --install` installs, and the two Debian packages that `cpack` makes of it.

include(GNUInstallDirs)
set(generated ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${generated})

install(TARGETS minke COMPONENT minke)
install(TARGETS minke-serve COMPONENT serve)
# kubectl runs a program of this name for `kubectl minke`.
file(CREATE_LINK minke ${PROJECT_BINARY_DIR}/kubectl-minke SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/kubectl-minke TYPE BIN COMPONENT minke)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/minke COMPONENT minke)
install(FILES packaging/minke-serve.service DESTINATION lib/systemd/system COMPONENT serve)

# The docs' folder is laid out like a checkout, so that the manual's links and commands work there.
install(DIRECTORY deploy docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT minke
        PATTERN __pycache__ EXCLUDE PATTERN Dockerfile EXCLUDE PATTERN *.md EXCLUDE)
file(RELATIVE_PATH schemas ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/minke/schemas)
file(CREATE_LINK ${schemas} ${generated}/schemas SYMBOLIC)
install(FILES ${generated}/schemas DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT minke)

# The notices of the libraries that are compiled into both programs, where Debian keeps them.
file(STRINGS packaging/compiled-in.txt packages)
foreach(package IN LISTS packages)
  set(notice FILES /usr/share/doc/${package}/copyright RENAME ${package}.txt OPTIONAL)
  install(${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices COMPONENT minke)
  install(${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}-serve/notices COMPONENT serve)
endforeach()

# All that is installed, without the tests and benchmarks.
add_custom_target(installed DEPENDS minke minke-serve)

# The sources are not installed, so a link to one becomes plain text.
file(MAKE_DIRECTORY ${generated}/docs)
file(GLOB guides CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} docs/*.md)
list(APPEND guides README.md CHANGELOG.md CONTRIBUTING.md)
foreach(guide IN LISTS guides)
  add_custom_command(OUTPUT ${generated}/${guide} DEPENDS ${guide} packaging/unlink-sources.sed
                     COMMAND sed -E -f ${PROJECT_SOURCE_DIR}/packaging/unlink-sources.sed
                             ${PROJECT_SOURCE_DIR}/${guide} > ${generated}/${guide})
  cmake_path(GET guide PARENT_PATH folder)
  install(FILES ${generated}/${guide} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder} COMPONENT minke)
endforeach()
list(TRANSFORM guides PREPEND ${generated}/)
add_custom_target(guides ALL DEPENDS ${guides})
add_dependencies(installed guides)

function(minke_completions shell installed_as)
  add_custom_command(OUTPUT ${generated}/${shell} DEPENDS minke
                     COMMAND minke completions ${shell} > ${generated}/${shell})
  add_custom_target(completions_${shell} ALL DEPENDS ${generated}/${shell})
  add_dependencies(installed completions_${shell})
  cmake_path(GET installed_as PARENT_PATH folder)
  cmake_path(GET installed_as FILENAME name)
  install(FILES ${generated}/${shell} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name}
          COMPONENT minke)
endfunction()
minke_completions(bash bash-completion/completions/minke)
minke_completions(zsh zsh/vendor-completions/_minke)
minke_completions(fish fish/vendor_completions.d/minke.fish)

find_program(SCDOC scdoc)
if(SCDOC)
  file(GLOB sources CONFIGURE_DEPENDS man/*.scd)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM LAST_ONLY page)
    string(REGEX MATCH "[0-9]$" section ${page})
    add_custom_command(OUTPUT ${generated}/${page} DEPENDS ${source} man/tidy.awk
                       COMMAND ${SCDOC} < ${source} > ${generated}/${page}.raw
                       COMMAND awk -f ${PROJECT_SOURCE_DIR}/man/tidy.awk ${generated}/${page}.raw
                               > ${generated}/${page})
    list(APPEND pages ${generated}/${page})
    set(component minke)
    if(page STREQUAL minke-serve.1)
      set(component serve)
    endif()
    install(FILES ${generated}/${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section}
            COMPONENT ${component})
  endforeach()
  add_custom_target(manual ALL DEPENDS ${pages})
  add_dependencies(installed manual)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The minke maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS # Whatever the builder's umask.
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_MINKE_PACKAGE_NAME minke)
set(CPACK_DEBIAN_MINKE_DESCRIPTION "Checks, explains, compiles and serves them, with one engine.")
# The floor on nghttp2 is the first build with its fixes for floods and for a failed assertion.
set(nghttp2 "libnghttp2-14 (>= 1.52.0-1+deb12u3)")
set(CPACK_DEBIAN_MINKE_PACKAGE_DEPENDS ${nghttp2})
set(CPACK_DEBIAN_MINKE_PACKAGE_RECOMMENDS "libllvm19, minke-serve")
set(CPACK_DEBIAN_MINKE_PACKAGE_SUGGESTS "git, kubernetes-client")

set(CPACK_DEBIAN_SERVE_PACKAGE_NAME minke-serve)
set(CPACK_DEBIAN_SERVE_DESCRIPTION "The gateway alone: it serves what minke has compiled.")
set(CPACK_DEBIAN_SERVE_PACKAGE_DEPENDS ${nghttp2})
set(CPACK_DEBIAN_SERVE_PACKAGE_RECOMMENDS ca-certificates) # For a collector behind https.
set(CPACK_DEBIAN_SERVE_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/postinst
                                             ${PROJECT_SOURCE_DIR}/packaging/prerm)
set(CPACK_DEBIAN_SERVE_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
