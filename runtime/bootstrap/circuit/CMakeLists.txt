target_sources(LuthierBootstrap PRIVATE
  BitExtraction.cpp
  CircuitScheme.cpp
  LookupTree.cpp
  PreciseTrace.cpp
  Selectors.cpp
  TreeEvaluator.cpp
  TreeNoise.cpp
  TreeScheme.cpp
  VerticalPacking.cpp)
luthier_register_family(circuitFamily)
luthier_register_family(wideTraceCircuitFamily BY_NAME)
