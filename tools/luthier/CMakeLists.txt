find_package(CLI11 REQUIRED)

# The client's commands. They must build without the compiler, and so without LLVM.
add_library(LuthierClientCommands
  Cipher.cpp
  ClientSide.cpp
  GivenFiles.cpp
  Inspect.cpp
  Keygen.cpp
  ResultWriter.cpp
  Schemes.cpp
  Terminal.cpp)
target_link_libraries(LuthierClientCommands PUBLIC LuthierFiles LuthierEngine LuthierBootstrap)

add_executable(luthier
  ClearRun.cpp
  Compile.cpp
  Exec.cpp
  Explain.cpp
  Main.cpp
  PlainArguments.cpp
  Planning.cpp
  Price.cpp
  Run.cpp
  ScheduleDrawing.cpp
  StoredArguments.cpp)
target_link_libraries(luthier PRIVATE
  LuthierClientCommands LuthierCompiler CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing a command line takes no time, and optimising CLI11 takes much.
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS LUTHIER_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O0)
