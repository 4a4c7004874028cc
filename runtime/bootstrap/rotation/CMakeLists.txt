target_sources(LuthierBootstrap PRIVATE
  Interleaving.cpp
  PackingSwitch.cpp
  RotationEvaluator.cpp
  RotationScheme.cpp)
