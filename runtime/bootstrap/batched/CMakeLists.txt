target_sources(LuthierBootstrap PRIVATE
  BatchedKeys.cpp
  BatchedParameters.cpp
  BatchedRotator.cpp
  BatchedScheme.cpp
  SlotArray.cpp
  SparseSecret.cpp)
luthier_register_family(batchedFamily)
