# What was measured.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lastbit_reports STATIC ${sources})
target_link_libraries(lastbit_reports PUBLIC lastbit_oracles nlohmann_json::nlohmann_json PRIVATE PkgConfig::zstd)
