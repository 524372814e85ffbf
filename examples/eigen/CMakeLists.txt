# Sources that are built once for each target and each set of flags.
cmake_minimum_required(VERSION 4.4)
project(eigen_example CXX)
set(CMAKE_CXX_STANDARD 23)
enable_testing()
if(NOT TARGET lastbit::lastbit)
  find_package(lastbit REQUIRED)
endif()
find_package(Eigen3 REQUIRED NO_MODULE)

lastbit_add_kernels(my_kernels SOURCES kernels.cpp LIBRARIES Eigen3::Eigen VARIANTS contract no-contract BUDGETS budgets.json)
