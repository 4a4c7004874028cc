find_package(benchmark REQUIRED)
add_executable(runtime-benchmarks RuntimeBenchmarks.cpp)
target_link_libraries(runtime-benchmarks PRIVATE LuthierEngine benchmark::benchmark)
