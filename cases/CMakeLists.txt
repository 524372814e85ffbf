# The built-in kernels. They see only the public header, as a user's do.
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()

# The program looks for them beside itself.
set(kernels "${PROJECT_BINARY_DIR}/kernels")
lastbit_add_kernels(lastbit_eigen SOURCES eigen.cpp LIBRARIES Eigen3::Eigen DIRECTORY "${kernels}/eigen")
lastbit_add_kernels(lastbit_eigen_no_fast_math SOURCES eigen.cpp LIBRARIES Eigen3::Eigen
  VARIANT no-fast-math OPTIONS -DEIGEN_FAST_MATH=0 DIRECTORY "${kernels}/eigen+no-fast-math")
lastbit_add_kernels(lastbit_libm SOURCES libm.cpp OPTIONS -fno-builtin DIRECTORY "${kernels}/libm")
lastbit_add_kernels(lastbit_casts SOURCES casts.cpp OPTIONS -frounding-math DIRECTORY "${kernels}/casts")

lastbit_add_kernels(lastbit_arithmetic SOURCES arithmetic.cpp OPTIONS -frounding-math -fno-math-errno
  DIRECTORY "${kernels}/arithmetic")
lastbit_add_kernels(lastbit_tensors SOURCES tensors.cpp LIBRARIES Eigen3::Eigen DIRECTORY "${kernels}/tensors")
add_custom_target(lastbit_cases DEPENDS lastbit_tensors lastbit_eigen lastbit_eigen_no_fast_math lastbit_libm lastbit_casts lastbit_arithmetic)
if(APPLE)
  lastbit_add_kernels(lastbit_vforce SOURCES accelerate.cpp LIBRARIES "-framework Accelerate" DIRECTORY "${kernels}/vforce")
  add_dependencies(lastbit_cases lastbit_vforce)
endif()
