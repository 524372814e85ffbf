# lastbit-worker. It takes its three libraries as headers, so a cross build needs none for the other machine.
set(shared_sources
  harness/kernels/call_form.cpp harness/kernels/channel.cpp harness/kernels/guarded_buffer.cpp
  harness/kernels/host.cpp harness/kernels/local.cpp harness/kernels/shared_library.cpp
  harness/kernels/stage.cpp harness/kernels/tensor_stage.cpp
  oracles/formats/format.cpp oracles/support/digest.cpp oracles/support/error.cpp reports/report/read_file.cpp)
list(TRANSFORM shared_sources PREPEND "${PROJECT_SOURCE_DIR}/")
add_executable(lastbit_worker main.cpp ${shared_sources})

if(WIN32)
  # Apart, since windows.h takes many names for itself.
  target_sources(lastbit_worker PRIVATE system_windows.cpp)
  set_source_files_properties(system_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_options(lastbit_worker PRIVATE -static)
else()
  target_sources(lastbit_worker PRIVATE ../kernels/system.cpp)
endif()

foreach(header fmt/format.h nlohmann/json.hpp xxhash.h)
  string(MAKE_C_IDENTIFIER "LASTBIT_${header}" folder)
  find_path(${folder} ${header} PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  # After the compiler's own folders, since this one may hold the build machine's C library too.
  target_compile_options(lastbit_worker PRIVATE "SHELL:-idirafter \"${${folder}}\"")
endforeach()
target_compile_definitions(lastbit_worker PRIVATE FMT_HEADER_ONLY XXH_INLINE_ALL)
target_compile_options(lastbit_worker PRIVATE $<$<CONFIG:Release>:-O2>)
target_include_directories(lastbit_worker PRIVATE ../include)
target_link_libraries(lastbit_worker PRIVATE lastbit_options Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(lastbit_worker PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  OUTPUT_NAME lastbit-worker RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
