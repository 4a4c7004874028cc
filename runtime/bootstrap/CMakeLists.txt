add_library(LuthierBootstrap Registry.cpp)
target_link_libraries(LuthierBootstrap PUBLIC LuthierCore)

# Offers users the parameter sets that `luthier::Family function()` returns. With BY_NAME they are
# used only when asked for, and cost other compilations nothing.
function(luthier_register_family function)
  cmake_parse_arguments(ARG BY_NAME "" "" ${ARGN})
  string(TOLOWER ${ARG_BY_NAME} by_name)
  set_property(GLOBAL APPEND_STRING PROPERTY LUTHIER_FAMILIES "LUTHIER_FAMILY(${function}, ${by_name})\n")
endfunction()

# Each folder adds its own sources, and registers its own family. Earlier ones win ties.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
list(SORT folders)
foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()
get_property(families GLOBAL PROPERTY LUTHIER_FAMILIES)
file(CONFIGURE OUTPUT Families.inc CONTENT "@families@" @ONLY)
