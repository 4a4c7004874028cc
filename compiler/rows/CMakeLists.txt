target_sources(LuthierPasses PRIVATE Folds.cpp Handover.cpp Planner.cpp Split.cpp)
