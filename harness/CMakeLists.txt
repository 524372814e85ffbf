# How to measure.
file(GLOB sources CONFIGURE_DEPENDS causes/*.cpp graphs/*.cpp judge/*.cpp kernels/*.cpp plan/*.cpp probes/*.cpp recorded/*.cpp search/*.cpp served/*.cpp
  tensors/*.cpp workers/*.cpp)
add_library(lastbit_harness STATIC ${sources})
lastbit_compile_by_folder(lastbit_harness)
target_include_directories(lastbit_harness PUBLIC include)
target_link_libraries(lastbit_harness PUBLIC lastbit_reports Threads::Threads ${CMAKE_DL_LIBS})

# The Python end goes into the program as a string, so that an interpreter needs nothing installed.
lastbit_embed(lastbit_harness python_server python/lastbit/_serve.py)
# Only these have hot loops.
target_compile_options(lastbit_harness PRIVATE $<$<CONFIG:Release>:-O2>)
set_source_files_properties(judge/passes.cpp workers/caller.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(lastbit ${commands})
add_executable(lastbit::lastbit ALIAS lastbit)
target_link_libraries(lastbit PRIVATE lastbit_harness CLI11::CLI11)
add_dependencies(lastbit lastbit_worker)
lastbit_compile_by_folder(lastbit)
target_compile_options(lastbit PRIVATE -O1)
set_target_properties(lastbit PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
