# What was measured.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lastbit_reports STATIC ${sources})
lastbit_compile_by_folder(lastbit_reports)
target_link_libraries(lastbit_reports
  PUBLIC lastbit_oracles nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE PkgConfig::zstd pugixml::pugixml)

lastbit_embed(lastbit_reports page_template render/page.html)

# Only the tally is hot. The rest is mostly JSON and formatting templates, which take long to optimise.
target_compile_options(lastbit_reports PRIVATE $<$<CONFIG:Release>:-O2>)
set_source_files_properties(tally/checksums.cpp tally/tally.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
