# The built-in kernels. They see only the public header, as a user's do.
find_package(Eigen3 REQUIRED NO_MODULE)

# The program looks for them beside itself.
set(kernels "${PROJECT_BINARY_DIR}/kernels")
lastbit_add_kernels(eigen SOURCES eigen.cpp LIBRARIES Eigen3::Eigen DIRECTORY "${kernels}/eigen")
lastbit_add_kernels(eigen_no_fast_math SOURCES eigen.cpp LIBRARIES Eigen3::Eigen
  VARIANT no-fast-math OPTIONS -DEIGEN_FAST_MATH=0 DIRECTORY "${kernels}/eigen+no-fast-math")
lastbit_add_kernels(libm SOURCES libm.cpp OPTIONS -fno-builtin DIRECTORY "${kernels}/libm")
lastbit_add_kernels(casts SOURCES casts.cpp OPTIONS -frounding-math DIRECTORY "${kernels}/casts")

lastbit_add_kernels(arithmetic SOURCES arithmetic.cpp OPTIONS -frounding-math -fno-math-errno
  DIRECTORY "${kernels}/arithmetic")
add_custom_target(lastbit_cases DEPENDS eigen eigen_no_fast_math libm casts arithmetic)
