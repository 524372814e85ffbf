find_package(Catch2 REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
lastbit_compile_by_folder(unit_tests)
target_link_libraries(unit_tests PRIVATE lastbit_harness Catch2::Catch2)
target_compile_options(unit_tests PRIVATE -O1)
set_source_files_properties(unit/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
# Longest first, to keep every core busy.
foreach(tag fast-32 fast-16 fast-modes fast-casts fast-64 fast-tuples fast-written fast-mixed fast-random judge
            tensors locate models exact formats inputs reports)
  add_test(NAME ${tag} COMMAND unit_tests "[${tag}]")
  # Catch2 2 passes when a tag matches nothing.
  set_tests_properties(${tag} PROPERTIES FAIL_REGULAR_EXPRESSION "No tests ran")
endforeach()

# The command line is tested through the real program, by pytest from the environment that scripts/setup makes.
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS cli_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli-\\1" name "${file}")
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/build/venv/bin/python" -m pytest -q -rs "${file}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "LASTBIT_BUILD=${PROJECT_BINARY_DIR};LASTBIT_PROGRAM=$<TARGET_FILE:lastbit>;PYTHONPATH=${PROJECT_SOURCE_DIR}/harness/python")
endforeach()

# What they measure.
foreach(name functions flushes_on_loading)
  add_library(test_${name} SHARED kernels/${name}.c)
  target_compile_options(test_${name} PRIVATE -fno-math-errno)
  target_link_libraries(test_${name} PRIVATE m)
  set_target_properties(test_${name} PROPERTIES PREFIX "" SUFFIX .so)
endforeach()
# No CPU has both of these, and no Apple one has SVE.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  lastbit_add_target(absent FEATURES fma4 avx512er)
else()
  lastbit_add_target(absent FEATURES sve)
endif()
lastbit_add_kernels(test_module SOURCES kernels/module.c TARGETS native absent LIBRARIES m)
lastbit_add_kernels(zoo SOURCES kernels/zoo.cpp TARGETS native
  OPTIONS -I${PROJECT_SOURCE_DIR} -O1 -frounding-math -ffp-contract=off -fno-math-errno)

find_package(Eigen3 REQUIRED NO_MODULE)
lastbit_add_kernels(tensor_zoo SOURCES kernels/tensor_zoo.cpp TARGETS native LIBRARIES Eigen3::Eigen
  OPTIONS -O1 -ffp-contract=off)

# Kernels are built by the compiler that is being measured, so the public headers keep to C99 and C++17.
add_library(oldest_standards OBJECT kernels/module.c kernels/oldest_standard.cpp)
target_link_libraries(oldest_standards PRIVATE lastbit::check)
target_compile_options(oldest_standards PRIVATE -O0 -pedantic-errors)
set_target_properties(oldest_standards PROPERTIES C_STANDARD 99 CXX_STANDARD 17)

# The examples, each with its own test. CUDA's is only compiled, and only where nvcc is.
foreach(example inference eigen unit_test cuda)
  add_subdirectory(../examples/${example} examples/${example})
endforeach()

# Without the sanitizers it is there only to be linted.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/mutator.cpp fuzz/targets.cpp)
lastbit_compile_by_folder(fuzzer)
target_link_libraries(fuzzer PRIVATE lastbit_harness)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

# The benchmark.
add_executable(yardstick EXCLUDE_FROM_ALL bench/yardstick.cpp)
target_compile_options(yardstick PRIVATE -O2 -march=native -fno-builtin)
target_link_libraries(yardstick PRIVATE PkgConfig::mpfr)
add_executable(survey EXCLUDE_FROM_ALL bench/survey.cpp unit/planted.cpp)
target_link_libraries(survey PRIVATE lastbit_harness)
lastbit_add_kernels(bench_kernels SOURCES bench/kernels.cpp TARGETS native OPTIONS -I${PROJECT_SOURCE_DIR})
