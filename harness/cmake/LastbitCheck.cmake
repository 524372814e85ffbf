# lastbit::check, for a unit test that includes lastbit/check.hpp or lastbit/catch2.hpp.
if(NOT TARGET lastbit::check)
  add_library(lastbit::check INTERFACE IMPORTED GLOBAL)
  target_link_libraries(lastbit::check INTERFACE lastbit::headers)
  target_compile_features(lastbit::check INTERFACE cxx_std_17)
  target_compile_definitions(lastbit::check INTERFACE LASTBIT_PROGRAM="$<TARGET_FILE:lastbit::lastbit>")
endif()
