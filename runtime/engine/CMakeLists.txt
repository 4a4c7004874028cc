add_library(LuthierEngine
  Client.cpp
  Conversion.cpp
  Machine.cpp
  Part.cpp
  Reduction.cpp
  RowMover.cpp
  Server.cpp
  StoredColumn.cpp
  StoredDigit.cpp)
target_link_libraries(LuthierEngine PUBLIC LuthierBootstrap)
