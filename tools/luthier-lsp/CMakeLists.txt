add_executable(luthier-lsp luthier-lsp.cpp)
target_link_libraries(luthier-lsp PRIVATE LuthierPasses)
