find_package(GTest REQUIRED)
include(GoogleTest)

# A GoogleTest program whose cases each become a CTest test.
function(luthier_add_unit_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(runtime)
add_subdirectory(files)
if(LUTHIER_COMPILER)
  add_subdirectory(compiler)
  add_subdirectory(driver)
endif()
