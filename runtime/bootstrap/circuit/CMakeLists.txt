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
# Its own folder sorts before the default family's, which must stay the first to be registered.
luthier_register_family(batchedCircuitFamily)
