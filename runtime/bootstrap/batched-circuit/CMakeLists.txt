target_sources(LuthierBootstrap PRIVATE
  BatchedCircuitScheme.cpp
  OneHotRotator.cpp
  ProductTree.cpp)
luthier_register_family(batchedCircuitFamily)
