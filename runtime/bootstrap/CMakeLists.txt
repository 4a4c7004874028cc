add_library(LuthierBootstrap Registry.cpp)
target_link_libraries(LuthierBootstrap PUBLIC LuthierCore)

# Offers users the parameter sets that `luthier::Family function()` returns.
function(luthier_register_family function)
  set_property(GLOBAL APPEND_STRING PROPERTY LUTHIER_FAMILIES "LUTHIER_FAMILY(${function})\n")
endfunction()

# Each folder adds its own sources, and registers its own family.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
get_property(families GLOBAL PROPERTY LUTHIER_FAMILIES)
file(CONFIGURE OUTPUT Families.inc CONTENT "@families@" @ONLY)
