#include "compiler/analysis/Cones.h"

#include "compiler/analysis/Instructions.h"

#include <bit>
#include <map>

using namespace mlir;

namespace luthier {
namespace {

/// Many cones may reach through the same instructions, which must not take quadratic time.
constexpr size_t maxBorrowedOps = 256;

/// Values are known by their place in the program, which keeps every order deterministic.
class ConeFinder {
public:
  ConeFinder(Block &block, const RangeAnalysis &ranges, ConeLimits limits) : limits(limits) {
    auto add = [&](Value value) {
      auto [unknown, ones] = ranges.bitsOf(value);
      unsigned shift = unknown ? std::countr_zero(unknown) : 0;
      unsigned bits = std::max<unsigned>(std::bit_width(unknown >> shift), 1);
      places[value] = nodes.size();
      nodes.push_back({{value, shift, bits, ones & ~(enc::lowBits(UINT64_MAX, bits) << shift)}});
    };
    llvm::for_each(block.getArguments(), add);
    for (Operation &op : block.without_terminator()) {
      add(op.getResult(0));
      nodes.back().support = supportOf(op, /*looksThrough=*/true);
      if (nodes.back().support.empty())
        nodes.back().support = supportOf(op, /*looksThrough=*/false);
    }
  }

  std::vector<Cone> run() {
    for (unsigned place = nodes.size(); place-- > 0;)
      assign(place);
    std::vector<Cone> cones;
    for (unsigned group = 0; group < groups.size(); ++group)
      if (std::optional<Cone> cone = collect(group))
        cones.push_back(std::move(*cone));
    return cones;
  }

private:
  /// Sorted places.
  using Support = SmallVector<unsigned, 2>;

  struct Node {
    Leaf leaf;
    /// Empty if it depends on too much.
    Support support;
    std::optional<unsigned> group;
  };

  struct Group {
    Support leaves;
    SmallVector<unsigned, 1> exits;
  };

  Support supportOf(Operation &op, bool looksThrough) const {
    Support support;
    for (Value operand : op.getOperands()) {
      unsigned place = places.at(operand);
      if (looksThrough && !nodes[place].support.empty())
        llvm::append_range(support, nodes[place].support);
      else if (!constantOf(operand))
        support.push_back(place);
    }
    llvm::sort(support);
    support.erase(llvm::unique(support), support.end());
    unsigned bits = 0;
    for (unsigned place : support)
      bits += nodes[place].leaf.bits;
    return support.size() <= limits.leaves && bits <= limits.bits ? support : Support();
  }

  std::optional<unsigned> groupOf(Operation *op) const {
    return op->getNumResults() == 1 ? nodes[places.at(op->getResult(0))].group : std::nullopt;
  }

  /// An instruction lies inside the cone that holds all its users, or else is an exit.
  void assign(unsigned place) {
    Node &node = nodes[place];
    Value value = node.leaf.value;
    if (node.support.empty() || value.use_empty())
      return;
    std::optional<unsigned> first = groupOf(*value.user_begin());
    if (first && !llvm::is_contained(groups[*first].leaves, place) &&
        llvm::all_of(value.getUsers(), [&](Operation *user) { return groupOf(user) == first; })) {
      node.group = first;
      return;
    }
    // A table would settle carries that a larger sum is about to take over for nothing.
    if (isLinear(value.getDefiningOp()) && llvm::all_of(value.getUsers(), isLinear))
      return;
    auto [entry, isNew] = groupsByLeaves.try_emplace(node.support, groups.size());
    if (isNew)
      groups.push_back({node.support});
    node.group = entry->second;
    groups[entry->second].exits.push_back(place);
  }

  std::optional<Cone> collect(unsigned group) const {
    const auto &[leaves, exits] = groups[group];
    Cone cone;
    llvm::SmallSetVector<unsigned, 16> reached(exits.begin(), exits.end());
    llvm::SmallSetVector<Value, 4> borrowed;
    size_t foreignCount = 0;
    for (size_t next = 0; next < reached.size(); ++next) {
      const Node &node = nodes[reached[next]];
      if (node.group != group && !node.support.empty() && ++foreignCount > maxBorrowedOps)
        return std::nullopt;
      for (Value operand : node.leaf.value.getDefiningOp()->getOperands()) {
        unsigned place = places.at(operand);
        if (llvm::is_contained(leaves, place))
          continue;
        reached.insert(place);
        if (node.group == group && nodes[place].group != group && !constantOf(operand))
          borrowed.insert(operand);
      }
    }
    SmallVector<unsigned, 16> inOrder = reached.takeVector();
    llvm::sort(inOrder);
    for (unsigned place : inOrder)
      cone.ops.push_back(nodes[place].leaf.value.getDefiningOp());
    for (unsigned place : leaves)
      cone.leaves.push_back(nodes[place].leaf);
    for (unsigned place : llvm::reverse(exits))
      cone.exits.push_back(nodes[place].leaf.value);
    cone.borrowed.assign(borrowed.begin(), borrowed.end());
    return cone;
  }

  ConeLimits limits;
  std::vector<Node> nodes;
  DenseMap<Value, unsigned> places;
  std::vector<Group> groups;
  std::map<Support, unsigned> groupsByLeaves;
};

} // namespace

std::vector<Cone> findCones(func::FuncOp function, const RangeAnalysis &ranges, ConeLimits limits) {
  return ConeFinder(function.front(), ranges, limits).run();
}

} // namespace luthier
