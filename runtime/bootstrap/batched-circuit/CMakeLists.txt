target_sources(LuthierBootstrap PRIVATE
  BatchedCircuitScheme.cpp
  OneHotRotator.cpp
  ProductTree.cpp)
