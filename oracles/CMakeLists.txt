# What the right answer is.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lastbit_oracles STATIC ${sources})
lastbit_compile_by_folder(lastbit_oracles)
target_link_libraries(lastbit_oracles
  PUBLIC lastbit_options fmt::fmt hwy::hwy PkgConfig::mpfr lastbit_arb
  PRIVATE PkgConfig::xxhash)
if(LASTBIT_XXH_DISPATCH)
  set_source_files_properties(support/digest.cpp PROPERTIES COMPILE_DEFINITIONS LASTBIT_XXH_DISPATCH)
endif()
