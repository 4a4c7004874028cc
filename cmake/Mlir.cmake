# MLIR and LLVM, as the shared libraries that the distribution ships.
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)

add_library(LuthierMlir INTERFACE)
target_include_directories(LuthierMlir SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(LuthierMlir INTERFACE MLIR LLVM)

# Every generated header, for tools that read the sources without building them.
add_custom_target(LuthierTableGen)

# Runs TableGen on `source` for `target`. The rest is pairs of an output file and its flags.
function(luthier_tablegen target source)
  set(includes ${PROJECT_SOURCE_DIR} ${MLIR_INCLUDE_DIRS})
  list(TRANSFORM includes PREPEND -I)
  set(outputs)
  set(pairs ${ARGN})
  while(pairs)
    list(POP_FRONT pairs output flags)
    separate_arguments(flags)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
    get_filename_component(folder ${output} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(
      OUTPUT ${output}
      COMMAND mlir-tblgen ${flags} ${includes} ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output}
      DEPENDS ${source})
    list(APPEND outputs ${output})
  endwhile()
  string(MAKE_C_IDENTIFIER "Luthier_${source}" generator)
  add_custom_target(${generator} DEPENDS ${outputs})
  add_dependencies(LuthierTableGen ${generator})
  add_dependencies(${target} ${generator})
endfunction()
