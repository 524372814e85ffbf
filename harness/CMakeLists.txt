# How to measure.
file(GLOB sources CONFIGURE_DEPENDS causes/*.cpp judge/*.cpp kernels/*.cpp plan/*.cpp probes/*.cpp search/*.cpp
  workers/*.cpp)
add_library(lastbit_harness STATIC ${sources})
target_include_directories(lastbit_harness PUBLIC include)
target_link_libraries(lastbit_harness PUBLIC lastbit_reports Threads::Threads ${CMAKE_DL_LIBS})

# Only the judge is hot.
list(FILTER sources EXCLUDE REGEX "/judge/")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(lastbit ${commands})
target_link_libraries(lastbit PRIVATE lastbit_harness CLI11::CLI11)
add_dependencies(lastbit lastbit_worker)
# One translation unit, since CLI11 takes long to compile; none of it is hot.
target_compile_options(lastbit PRIVATE -O1)
set_target_properties(lastbit PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
