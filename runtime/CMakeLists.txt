# Each layer uses only those listed before it.
foreach(layer support scheme simd core bootstrap engine files)
  add_subdirectory(${layer})
endforeach()
