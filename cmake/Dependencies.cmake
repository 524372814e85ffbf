# The system's libraries. scripts/setup installs them.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr>=4.1 gmpxx)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# Arb is part of FLINT 3; before that it was a library of its own.
add_library(lastbit_arb INTERFACE)
find_path(FLINT_INCLUDE_DIR flint/flint.h REQUIRED)
find_library(FLINT_LIBRARY flint REQUIRED)
if(NOT EXISTS "${FLINT_INCLUDE_DIR}/flint/arb.h")
  find_library(ARB_LIBRARY NAMES flint-arb arb REQUIRED)
  target_link_libraries(lastbit_arb INTERFACE "${ARB_LIBRARY}")
  target_compile_definitions(lastbit_arb INTERFACE LASTBIT_SEPARATE_ARB)
endif()
target_include_directories(lastbit_arb SYSTEM INTERFACE "${FLINT_INCLUDE_DIR}")
target_link_libraries(lastbit_arb INTERFACE "${FLINT_LIBRARY}")

# Some builds of xxHash can pick their instruction set at run time, which makes it several times faster.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::xxhash)
check_c_source_compiles("#include <xxh_x86dispatch.h>
int main(void) { return (int)XXH3_128bits_dispatch(0, 0).low64; }" LASTBIT_XXH_DISPATCH)
unset(CMAKE_REQUIRED_LIBRARIES)
