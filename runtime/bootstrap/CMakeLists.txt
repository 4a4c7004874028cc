add_library(LuthierBootstrap Registry.cpp)
target_link_libraries(LuthierBootstrap PUBLIC LuthierCore)

# Each folder adds its own sources. Registry.cpp lists the families that users can reach.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
