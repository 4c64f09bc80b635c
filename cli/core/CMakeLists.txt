find_package(CLI11 REQUIRED)
minke_component(core USES base LIBRARIES CLI11::CLI11)
# A command line is parsed once, and CLI11 is slow to optimise.
set_source_files_properties(run.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
