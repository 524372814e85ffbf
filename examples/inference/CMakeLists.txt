# A library as it is shipped, which picks its code at run time. Only the adapter is built for lastbit.
cmake_minimum_required(VERSION 4.4)
project(inference_example C)
set(CMAKE_C_STANDARD 23)
enable_testing()
if(NOT TARGET lastbit::lastbit)
  find_package(lastbit REQUIRED)
endif()

add_library(infer SHARED infer.c)
target_link_libraries(infer PRIVATE m)

lastbit_add_target(portable ENVIRONMENT INFER_KERNELS=portable)
lastbit_add_target(unrolled ENVIRONMENT INFER_KERNELS=unrolled)
lastbit_add_kernels(infer_kernels SOURCES adapter.c LIBRARIES infer TARGETS portable unrolled BUDGETS budgets.json)
