# What was measured.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lastbit_reports STATIC ${sources})
lastbit_compile_by_folder(lastbit_reports)
target_link_libraries(lastbit_reports
  PUBLIC lastbit_oracles nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE PkgConfig::zstd pugixml::pugixml)

# The HTML page goes into the program as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS render/page.html)
file(READ render/page.html page)
file(CONFIGURE OUTPUT generated/page.h @ONLY
  CONTENT "#pragma once\nconstexpr const char* page_template = R\"page(@page@)page\";\n")
target_include_directories(lastbit_reports PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

# Only the tally is hot. The rest is mostly JSON and formatting templates, which take long to optimise.
target_compile_options(lastbit_reports PRIVATE $<$<CONFIG:Release>:-O2>)
set_source_files_properties(tally/checksums.cpp tally/tally.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
