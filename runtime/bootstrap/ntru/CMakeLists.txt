target_sources(LuthierBootstrap PRIVATE
  Gaussian.cpp
  NtruEncryptor.cpp
  NtruKeys.cpp
  NtruParameters.cpp
  NtruRotator.cpp
  NtruScheme.cpp
  NtruSecrets.cpp
  RingInverse.cpp
  VectorKey.cpp
  Walk.cpp)
luthier_register_family(ntruFamily)
luthier_register_family(gaussianNtruFamily BY_NAME)
