# Gives the target a header <name>.h, in which <name> is the file's text.
function(lastbit_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT generated/${name}.h @ONLY
    CONTENT "#pragma once\nconstexpr const char* @name@ = R\"embedded(@text@)embedded\";\n")
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
endfunction()
