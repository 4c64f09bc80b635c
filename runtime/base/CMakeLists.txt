minke_component(base LIBRARIES fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash Threads::Threads)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS MINKE_VERSION="${PROJECT_VERSION}"
                                                  SKIP_UNITY_BUILD_INCLUSION ON)
