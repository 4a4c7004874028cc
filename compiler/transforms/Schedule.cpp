#include "compiler/Passes.h"
#include "compiler/analysis/Target.h"

#include <set>

using namespace mlir;

namespace luthier {

#define GEN_PASS_DEF_SCHEDULEPASS
#include "compiler/Passes.h.inc"

namespace {

/// A longer stage would waste less of its last batch, but keep more digits alive.
constexpr size_t batchesPerStage = 16;

/// List scheduling: in program order, each bootstrap joins the first stage with room for it after
/// those that it depends on. The program's own order thus bounds how many digits are alive.
struct SchedulePass : impl::SchedulePassBase<SchedulePass> {
  using Base::Base;

  void runOnOperation() override {
    const Scheme *scheme = schemeOfLowered(getOperation());
    if (!scheme)
      return signalPassFailure();
    size_t rowsAtOnce = std::clamp<size_t>(rows, 1, chunkRows);
    size_t capacity = std::max(batchesPerStage * scheme->slots() / rowsAtOnce, batchesPerStage);

    std::vector<size_t> sizes;
    std::set<size_t> withRoom;
    auto place = [&](size_t earliest) {
      auto open = withRoom.lower_bound(earliest);
      if (open == withRoom.end()) {
        open = withRoom.insert(sizes.size()).first;
        sizes.push_back(0);
      }
      size_t stage = *open;
      if (++sizes[stage] == capacity)
        withRoom.erase(open);
      return stage;
    };
    Builder builder(&getContext());
    forEachBootstrap(getOperation(), [&](Operation *op, int64_t earliest) {
      auto stage = static_cast<int64_t>(place(earliest));
      op->setAttr(lut::stageAttribute, builder.getI64IntegerAttr(stage));
      return stage;
    });
  }
};

} // namespace
} // namespace luthier
