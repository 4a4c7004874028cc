// Finds a program's entry, and refuses what the verifiers allow but the compiler cannot take.
#include "compiler/frontend/Entry.h"

#include "compiler/frontend/Columns.h"
#include "compiler/frontend/Passes.h"
#include "dialects/enc/Enc.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace luthier {

#define GEN_PASS_DEF_SELECTENTRYPASS
#include "compiler/frontend/Passes.h.inc"

namespace {

/// Of scalar operations and columns. It is checked before any tensor is expanded.
constexpr size_t maxProgramSize = 500'000;
/// A table counts as one operation for each so many entries.
constexpr size_t entriesPerOperation = 16;

LogicalResult checkColumnType(Location location, Type type, StringRef role) {
  if (enc::isEncrypted(type))
    return success();
  InFlightDiagnostic error = emitError(location) << role << " of type " << type;
  Type element = getElementTypeOrSelf(type);
  if (isa<enc::IntType>(element))
    return error << " is not a tensor of 1 to " << enc::maxTensorElements
                 << " elements with a static shape";
  if (element.isIntOrIndex())
    return error << " is not supported yet: plain integers, clear or marked secret, cannot be "
                    "compiled; write '!enc.int<N>'";
  return error << " is not an encrypted integer; write '!enc.int<N>'";
}

LogicalResult checkNamesDiffer(Location location, ArrayRef<Column> columns, StringRef role) {
  llvm::StringSet<> names;
  for (const Column &column : columns)
    if (!names.insert(column.name).second)
      return emitError(location) << "two " << role << " columns are named '" << column.name << "'";
  return success();
}

size_t sizeOf(Operation &op) {
  size_t size = 0;
  for (Type type : op.getNumResults() ? TypeRange(op.getResults()) : TypeRange(op.getOperands()))
    size += enc::elementCount(type);
  if (auto table = dyn_cast<enc::LutOp>(op))
    size *= llvm::divideCeil(table.getTable().size(), entriesPerOperation);
  return size;
}

func::FuncOp findEntry(ModuleOp module, StringRef name) {
  if (auto named = module.lookupSymbol<func::FuncOp>(name.empty() ? "main" : name))
    return named;
  if (!name.empty()) {
    emitError(module.getLoc()) << "there is no function named @" << name;
    return {};
  }
  auto candidates = llvm::filter_to_vector(module.getOps<func::FuncOp>(),
                                           [](func::FuncOp op) { return op.isPublic(); });
  if (candidates.size() == 1)
    return candidates.front();
  if (candidates.empty())
    emitError(module.getLoc(), "there is no public function to compile");
  else
    emitError(candidates[1].getLoc(),
              "there are several public functions and no @main; choose one with --entry");
  return {};
}

struct SelectEntryPass : impl::SelectEntryPassBase<SelectEntryPass> {
  using Base::Base;

  void runOnOperation() override {
    StringRef name = entry;
    name.consume_front("@");
    func::FuncOp function = findEntry(getOperation(), name);
    if (!function || failed(checkLanguage(function)) || failed(checkColumns(function)))
      return signalPassFailure();
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*getOperation().getBody())))
      if (&op != function) {
        op.dropAllUses();
        op.erase();
      }
    function.setName("main");
    function.setPublic();
  }

  static LogicalResult checkColumns(func::FuncOp function) {
    Location location = function.getLoc();
    if (function.getNumArguments() == 0 || function.getNumResults() == 0)
      return emitError(location, "a program needs at least one argument and one result");
    return failure(failed(checkNamesDiffer(location, argumentColumns(function), "argument")) ||
                   failed(checkNamesDiffer(location, resultColumns(function), "result")));
  }
};

} // namespace

LogicalResult checkLanguage(func::FuncOp function) {
  if (function.isExternal())
    return emitError(function.getLoc()) << "@" << function.getName() << " has no body";
  size_t size = 0;
  for (BlockArgument argument : function.getArguments()) {
    if (failed(checkColumnType(argument.getLoc(), argument.getType(), "an argument")))
      return failure();
    size += enc::elementCount(argument.getType());
  }
  for (Operation &op : function.front()) {
    if (!isa<enc::Instruction, enc::ConstantOp, enc::RowIndexOp, func::ReturnOp>(op))
      return emitError(op.getLoc())
             << "'" << op.getName()
             << "' is not supported yet; a program is a sequence of 'enc' operations";
    if (isa<enc::RowIndexOp>(op) && !enc::isEncrypted(op.getResult(0).getType()))
      return op.emitOpError("needs an encrypted type here");
    size += sizeOf(op);
    if (size > maxProgramSize)
      return emitError(op.getLoc()) << "the program is too large: with its tensors and tables "
                                    << "expanded, it passes " << maxProgramSize << " operations";
  }
  if (!function.getBody().hasOneBlock())
    return emitError(function.back().front().getLoc(), "a program has a single block");
  return success();
}

LogicalResult checkScalarLanguage(func::FuncOp function) {
  if (failed(checkLanguage(function)))
    return failure();
  for (Operation &op : function.front())
    if (llvm::any_of(op.getOperandTypes(), llvm::IsaPred<TensorType>))
      return op.emitOpError("has a tensor operand; run enc-scalarize first");
  return success();
}

} // namespace luthier
