#include "compiler/Passes.h"
#include "compiler/analysis/Instructions.h"
#include "compiler/frontend/Entry.h"

#include <map>

using namespace mlir;

namespace luthier {

#define GEN_PASS_DEF_BALANCEPASS
#include "compiler/Passes.h.inc"

namespace {

/// Operands that wait for a partner each hold registers.
constexpr size_t maxWaitingOperands = 16;

/// One with a constant operand is much cheaper where it is.
bool isLink(Operation *op) {
  return isa<enc::AndOp, enc::OrOp, enc::MinUOp, enc::MaxUOp, enc::MinSOp, enc::MaxSOp>(op) &&
         !constantOf(op->getOperand(0)) && !constantOf(op->getOperand(1));
}

/// Builds each chain's tree as a binary counter does: two operands are combined as soon as they are
/// equally deep, so the tree keeps the program's order and few values are alive.
class Balancer {
public:
  void visit(Operation *op) {
    Value result = op->getResult(0);
    auto user = result.user_begin();
    bool continues =
        isLink(op) && result.hasOneUse() && user->getName() == op->getName() && isLink(*user);
    SmallVector<Value> operands;
    for (Value operand : op->getOperands()) {
      if (auto chain = waiting.find(operand); chain != waiting.end()) {
        llvm::append_range(operands, chain->second);
        waiting.erase(chain);
      } else {
        operands.push_back(operand);
      }
    }
    if (!continues && llvm::equal(operands, op->getOperands()))
      return noteDepth(op);

    combine(op, operands, continues ? maxWaitingOperands : 1);
    if (continues)
      waiting[result] = std::move(operands);
    else
      result.replaceAllUsesWith(operands.front());
  }

private:
  void noteDepth(Operation *op) {
    unsigned depth = 0;
    for (Value operand : op->getOperands())
      depth = std::max(depth, depths.lookup(operand));
    depths[op->getResult(0)] = isCast(op) || isa<enc::ConstantOp>(op) ? depth : depth + 1;
  }

  /// Combines with copies of `link` all operands of equal depth, and the shallowest of too many.
  void combine(Operation *link, SmallVector<Value> &operands, size_t most) {
    OpBuilder builder(link);
    std::multimap<unsigned, Value> byDepth;
    for (Value operand : operands)
      byDepth.emplace(depths.lookup(operand), operand);
    auto areLevel = [](auto lhs, auto rhs) { return lhs.first == rhs.first; };
    while (true) {
      auto first =
          byDepth.size() > most ? byDepth.begin() : std::ranges::adjacent_find(byDepth, areLevel);
      if (first == byDepth.end())
        break;
      Operation *node = builder.clone(*link);
      node->setOperands({first->second, std::next(first)->second});
      noteDepth(node);
      byDepth.erase(first, std::next(first, 2));
      byDepth.emplace(depths.lookup(node->getResult(0)), node->getResult(0));
    }
    operands = llvm::to_vector(llvm::make_second_range(byDepth));
  }

  DenseMap<Value, unsigned> depths;
  /// The operands of each unfinished chain, by its last result.
  DenseMap<Value, SmallVector<Value>> waiting;
};

struct BalancePass : impl::BalancePassBase<BalancePass> {
  void runOnOperation() override {
    if (failed(checkScalarLanguage(getOperation())))
      return signalPassFailure();
    Balancer balancer;
    for (Operation &op : getOperation().front().without_terminator())
      balancer.visit(&op);
    eraseDeadInstructions(getOperation());
  }
};

} // namespace
} // namespace luthier
