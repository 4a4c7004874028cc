target_sources(LuthierPasses PRIVATE
  Arithmetic.cpp
  Arrays.cpp
  Elements.cpp
  Entry.cpp
  EvaluateAffine.cpp
  EvaluateArithmetic.cpp
  EvaluateControl.cpp
  EvaluateShaped.cpp
  Evaluator.cpp
  ExpandArithmetic.cpp
  ForeignDialects.cpp
  Indexing.cpp
  Interpreter.cpp
  Packing.cpp
  Passes.cpp
  ScalarBuilder.cpp
  UpstreamToEnc.cpp)
luthier_tablegen(LuthierPasses ../frontend/Passes.td Passes.h.inc -gen-pass-decls)
