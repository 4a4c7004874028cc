add_library(LuthierTestSupport Support.cpp bootstrap/Conformance.cpp)
target_link_libraries(LuthierTestSupport PUBLIC LuthierEngine GTest::gmock)

file(GLOB sources CONFIGURE_DEPENDS */*Test.cpp)
luthier_add_unit_tests(runtime-tests SOURCES ${sources} LIBRARIES LuthierTestSupport)
