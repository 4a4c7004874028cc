// Rewrites the instructions that have no lowering of their own in terms of those that do.
#include "compiler/frontend/Passes.h"
#include "dialects/enc/Enc.h"

using namespace mlir;

namespace luthier {

#define GEN_PASS_DEF_EXPANDARITHMETICPASS
#include "compiler/frontend/Passes.h.inc"

namespace {

bool needsExpansion(Operation &op) {
  using namespace enc;
  if (isa<ShlOp, ShrUOp, ShrSOp, RotlOp, RotrOp>(op))
    return !matchPattern(op.getOperand(1), m_Constant());
  return isa<DivUOp, DivSOp, RemUOp, RemSOp, AbsOp, PopcountOp, CtlzOp, CttzOp>(op);
}

struct ExpandArithmeticPass : impl::ExpandArithmeticPassBase<ExpandArithmeticPass> {
  void runOnOperation() override {
    for (Operation &op : llvm::make_early_inc_range(getOperation().getOps())) {
      if (!needsExpansion(op))
        continue;
      unsigned width = enc::widthOf(op.getResult(0)), bits = width * op.getNumOperands();
      if (bits > enc::maxTableBits) {
        op.emitOpError("is not supported yet at this width");
        return signalPassFailure();
      }
      SmallVector<int64_t> table;
      for (uint64_t entry = 0; entry >> bits == 0; ++entry) {
        uint64_t operands[] = {entry >> width, enc::lowBits(entry, width)};
        table.push_back(
            cast<enc::Instruction>(op).evaluate(ArrayRef(operands).take_back(op.getNumOperands())));
      }
      IRRewriter(&op).replaceOpWithNewOp<enc::LutOp>(&op, op.getResult(0).getType(),
                                                     op.getOperands(), table);
    }
  }
};

} // namespace
} // namespace luthier
