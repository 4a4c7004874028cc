target_sources(LuthierBootstrap PRIVATE
  BatchedKeys.cpp
  BatchedParameters.cpp
  BatchedRotator.cpp
  BatchedScheme.cpp
  BatchedVariants.cpp
  SharedCoefficient.cpp
  SlotArray.cpp
  SparseSecret.cpp)
luthier_register_family(batchedFamily)

# Each registered set costs every compilation a trial plan.
option(LUTHIER_BATCHED_VARIANTS "Offer the compiler the other variants of the batched bootstrap" OFF)
if(LUTHIER_BATCHED_VARIANTS)
  luthier_register_family(batchedVariants)
endif()
