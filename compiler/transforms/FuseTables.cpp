#include "compiler/Passes.h"
#include "compiler/frontend/Entry.h"
#include "compiler/lowering/EncToLut.h"
#include "compiler/transforms/Lookups.h"
#include "dialects/enc/Enc.h"

#include "mlir/IR/IRMapping.h"

#include <map>

using namespace mlir;

namespace luthier {

#define GEN_PASS_DEF_FUSETABLESPASS
#include "compiler/Passes.h.inc"

namespace {

/// Beyond this, a table costs more than any chain of instructions is likely to.
constexpr unsigned maxRootWidth = 8;

/// The operations whose only secret input, directly or through each other, is one value.
struct Cone {
  Value root;
  SmallVector<Operation *> ops;
  /// The results that are used outside it.
  SmallVector<Value> exits;
};

std::vector<Cone> findCones(func::FuncOp function) {
  DenseMap<Value, Value> roots;
  llvm::MapVector<Value, Cone> cones;
  for (auto op : function.getOps<enc::Instruction>()) {
    SmallVector<Value> sources;
    for (Value operand : op->getOperands())
      if (!operand.getDefiningOp<enc::ConstantOp>())
        sources.push_back(roots.lookup_or(operand, operand));
    if (sources.empty() || !llvm::all_equal(sources) || enc::widthOf(sources[0]) > maxRootWidth)
      continue;
    roots[op->getResult(0)] = sources[0];
    cones.try_emplace(sources[0], Cone{sources[0]}).first->second.ops.push_back(op);
  }
  std::vector<Cone> found;
  for (Cone &cone : cones.values()) {
    auto isOutside = [&](Operation *user) {
      return user->getNumResults() == 0 || roots.lookup(user->getResult(0)) != cone.root;
    };
    for (Operation *op : cone.ops)
      if (llvm::any_of(op->getUsers(), isOutside))
        cone.exits.push_back(op->getResult(0));
    found.push_back(std::move(cone));
  }
  return found;
}

/// Builds the exits of `cone` from `root` as the program does.
SmallVector<Value> buildOriginal(OpBuilder &builder, const Cone &cone, Value root) {
  IRMapping copies;
  copies.map(cone.root, root);
  for (Operation *op : cone.ops) {
    for (Value operand : op->getOperands())
      if (!copies.contains(operand))
        builder.clone(*operand.getDefiningOp(), copies);
    builder.clone(*op, copies);
  }
  return llvm::map_to_vector(cone.exits, [&](Value exit) { return copies.lookup(exit); });
}

/// Builds them with one table each.
SmallVector<Value> buildTables(OpBuilder &builder, const Cone &cone, Value root) {
  size_t size = size_t{1} << enc::widthOf(root);
  DenseMap<Value, std::vector<int64_t>> tables;
  llvm::append_range(tables[cone.root], llvm::seq<int64_t>(size));
  for (Operation *op : cone.ops) {
    for (Value operand : op->getOperands())
      if (auto constant = operand.getDefiningOp<enc::ConstantOp>())
        tables.try_emplace(operand, size, constant.getElement(0));
    auto columns = llvm::map_to_vector(op->getOperands(),
                                       [&](Value operand) { return tables.at(operand).data(); });
    auto instruction = cast<enc::Instruction>(op);
    std::vector<int64_t> table;
    for (size_t entry = 0; entry < size; ++entry)
      table.push_back(instruction.evaluate(
          llvm::map_to_vector(columns, [&](const int64_t *x) -> uint64_t { return x[entry]; })));
    tables[op->getResult(0)] = std::move(table);
  }
  return llvm::map_to_vector(cone.exits, [&](Value exit) -> Value {
    return enc::LutOp::create(builder, exit.getLoc(), exit.getType(), root, tables[exit]);
  });
}

/// Lowers one form of a cone in a scratch function, and asks the scheme for its price.
double secondsFor(const Cone &cone, decltype(buildTables) build, const Scheme &scheme) {
  Location location = cone.root.getLoc();
  OpBuilder builder(location.getContext());
  OwningOpRef<func::FuncOp> trial = func::FuncOp::create(
      location, "trial", builder.getFunctionType(cone.root.getType(), TypeRange(cone.exits)));
  builder.setInsertionPointToEnd(trial->addEntryBlock());
  func::ReturnOp::create(builder, location, build(builder, cone, trial->getArgument(0)));
  for (auto step : {lowerToDigits, composeLookups, shareRotations, linearizeLookups})
    step(*trial, scheme);
  Stage work = llvm::filter_to_vector(llvm::make_pointer_range(trial->front()), isBootstrap);
  return costOf(work, scheme, chunkRows).seconds;
}

/// Equal for cones that differ only in their root, as those of a tensor's elements do.
using Shape = std::vector<const void *>;

Shape shapeOf(const Cone &cone) {
  // Attributes and types are unique, so their addresses stand for them.
  DenseMap<Value, Attribute> labels;
  Builder builder(cone.root.getContext());
  labels[cone.root] = TypeAttr::get(cone.root.getType());
  Shape shape;
  for (auto [index, op] : llvm::enumerate(cone.ops)) {
    shape.push_back(op->getName().getAsOpaquePointer());
    shape.push_back(op->getAttrDictionary().getAsOpaquePointer());
    for (Value operand : op->getOperands()) {
      auto constant = operand.getDefiningOp<enc::ConstantOp>();
      shape.push_back((constant ? constant.getValuesAttr() : labels[operand]).getAsOpaquePointer());
      shape.push_back(operand.getType().getAsOpaquePointer());
    }
    shape.push_back(op->getResult(0).getType().getAsOpaquePointer());
    labels[op->getResult(0)] = builder.getIndexAttr(index);
  }
  for (Value exit : cone.exits)
    shape.push_back(labels[exit].getAsOpaquePointer());
  return shape;
}

struct FuseTablesPass : impl::FuseTablesPassBase<FuseTablesPass> {
  void runOnOperation() override {
    const Scheme *scheme = schemeOf(getOperation());
    if (!scheme || failed(checkScalarLanguage(getOperation())))
      return signalPassFailure();
    std::map<Shape, bool> verdicts;
    // A cone's root is in no other cone, so fusing one leaves the rest as they were.
    for (const Cone &cone : findCones(getOperation())) {
      if (isOneTableAlready(cone))
        continue;
      auto [verdict, isNew] = verdicts.try_emplace(shapeOf(cone));
      if (isNew)
        verdict->second =
            secondsFor(cone, buildTables, *scheme) < secondsFor(cone, buildOriginal, *scheme);
      if (verdict->second)
        fuse(cone);
    }
  }

  static bool isOneTableAlready(const Cone &cone) {
    auto work = llvm::filter_to_vector(cone.ops, std::not_fn(llvm::IsaPred<enc::ExtUOp>));
    return work.empty() || (work.size() == 1 && isa<enc::LutOp, enc::SboxOp>(work.front()));
  }

  static void fuse(const Cone &cone) {
    OpBuilder builder(cone.ops.front());
    SmallVector<Value> tables = buildTables(builder, cone, cone.root);
    for (auto [exit, table] : llvm::zip_equal(cone.exits, tables))
      Value(exit).replaceAllUsesWith(table);
    for (Operation *op : llvm::reverse(cone.ops))
      op->erase();
  }
};

} // namespace
} // namespace luthier
