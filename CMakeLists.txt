cmake_minimum_required(VERSION 4.4)
project(lastbit VERSION 0.1.0 DESCRIPTION "Measures math kernels against correctly rounded results" LANGUAGES C CXX)

option(LASTBIT_TESTS "Build the tests and the benchmark" OFF)
option(LASTBIT_WORKER_ONLY "Build only lastbit-worker and the kernels, as for another machine" OFF)
option(LASTBIT_SANITIZE "Build for the address and undefined-behaviour sanitizers and for libFuzzer, with Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  # The judge must be fast and exact, whatever the other project is built with.
  set_property(DIRECTORY PROPERTY COMPILE_OPTIONS -O2 -DNDEBUG -fno-fast-math)
endif()
# Other machines have older compilers, so the worker and the kernels keep to what GCC 12 has of C++23.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING AND NOT LASTBIT_WORKER_ONLY)
  message(FATAL_ERROR "lastbit needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}. docs/install.md says how to get it.")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Threads REQUIRED)
include(harness/cmake/LastbitKernels.cmake)

# What all of the harness is compiled with. Kernels are not.
add_library(lastbit_options INTERFACE)
target_include_directories(lastbit_options INTERFACE "${PROJECT_SOURCE_DIR}")
# The error bounds count roundings, so the compiler may not fuse or reorder. -fPIC leaves the program
# without copies of library data, which a library bound to its own symbols would miss.
target_compile_options(lastbit_options INTERFACE -ffp-contract=off -fno-fast-math -fPIC -Wall -Wextra -Wshadow)
target_compile_definitions(lastbit_options INTERFACE
  LASTBIT_VERSION="${PROJECT_VERSION}"
  HWY_COMPILE_ALL_ATTAINABLE
  # The vector code keeps vectors in fixed-size arrays and uses operators on them, which SVE forbids.
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
if(LASTBIT_SANITIZE)
  target_compile_definitions(lastbit_options INTERFACE LASTBIT_SANITIZE _GLIBCXX_ASSERTIONS)
  target_compile_options(lastbit_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all
    -fsanitize-coverage=inline-8bit-counters,pc-table)
  target_link_options(lastbit_options INTERFACE -fsanitize=address,undefined)
endif()

add_subdirectory(harness/remote_worker)
add_subdirectory(cases)
if(NOT LASTBIT_WORKER_ONLY)
  include(cmake/Dependencies.cmake)
  include(cmake/Embed.cmake)
  include(cmake/Unity.cmake)
  add_subdirectory(oracles)
  add_subdirectory(reports)
  add_subdirectory(harness)
  include(harness/cmake/LastbitCheck.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Install.cmake)
  endif()
endif()
if(LASTBIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
