add_library(LuthierCore
  Bits.cpp
  Encryptor.cpp
  GadgetKey.cpp
  Glwe.cpp
  GlweSecret.cpp
  Packing.cpp
  Random.cpp
  SecretKey.cpp
  StoredKey.cpp
  TableKeySwitch.cpp)
target_link_libraries(LuthierCore PUBLIC LuthierSimd)
