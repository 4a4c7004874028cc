target_sources(LuthierPasses PRIVATE
  Entry.cpp
  ExpandArithmetic.cpp
  Interpreter.cpp
  Passes.cpp)
luthier_tablegen(LuthierPasses ../frontend/Passes.td Passes.h.inc -gen-pass-decls)
