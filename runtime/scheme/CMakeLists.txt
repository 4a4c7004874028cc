file(READ estimates.json LUTHIER_ESTIMATES)
file(CONFIGURE OUTPUT Estimates.inc CONTENT "R\"json(@LUTHIER_ESTIMATES@)json\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS estimates.json)

add_library(LuthierScheme Encoding.cpp Noise.cpp Scheme.cpp Security.cpp TableFactors.cpp Tables.cpp)
target_link_libraries(LuthierScheme PUBLIC LuthierSupport PRIVATE nlohmann_json::nlohmann_json)
