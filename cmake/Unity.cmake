# Compiles each folder's files together: parsing the libraries' headers once more than halves the build and the lint.
# A file with options of its own stays apart, and so does one that Highway includes again for each of its targets.
function(lastbit_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS "${source}" apart REGEX "HWY_TARGET_INCLUDE|CATCH_CONFIG_RUNNER")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(NOT apart)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
endfunction()
