#include "compiler/frontend/Packing.h"

#include "dialects/enc/Enc.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace luthier {
namespace {

void appendColumnAttributes(SmallVectorImpl<DictionaryAttr> &all, DictionaryAttr given, Type type) {
  for (size_t element = 0; element < enc::elementCount(type); ++element) {
    NamedAttrList attributes(given);
    auto name = dyn_cast_if_present<StringAttr>(attributes.get(enc::nameAttribute));
    if (name && isa<TensorType>(type))
      attributes.set(
          enc::nameAttribute,
          StringAttr::get(type.getContext(), name.getValue() + "[" + Twine(element) + "]"));
    all.push_back(attributes.getDictionary(type.getContext()));
  }
}

} // namespace

std::optional<size_t> unpackedPlace(Operation &op) {
  auto extract = dyn_cast<tensor::ExtractOp>(op);
  if (!extract || !isa<BlockArgument>(extract.getTensor()))
    return std::nullopt;
  size_t place = 0;
  for (auto [index, size] :
       llvm::zip_equal(extract.getIndices(), extract.getTensor().getType().getShape())) {
    APInt position;
    if (!matchPattern(index, m_ConstantInt(&position)) || position.uge(size))
      return std::nullopt;
    place = place * size + position.getZExtValue();
  }
  return place;
}

bool packsResult(Operation &op) {
  return isa<tensor::FromElementsOp>(op) && enc::isEncrypted(op.getResult(0).getType()) &&
         llvm::all_of(op.getUsers(), llvm::IsaPred<func::ReturnOp>);
}

bool isPacking(Operation &op) {
  if (matchPattern(&op, m_Constant()) && op.getResult(0).getType().isIndex())
    return llvm::all_of(op.getUsers(), llvm::IsaPred<tensor::ExtractOp>);
  return unpackedPlace(op) || packsResult(op);
}

void removePacking(func::FuncOp function) {
  Block &original = function.front();
  if (llvm::none_of(original, isPacking))
    return;
  OpBuilder builder(function.getContext());
  Block *body = builder.createBlock(&function.getBody(), function.getBody().end());
  body->getOperations().splice(body->end(), original.getOperations());

  SmallVector<DictionaryAttr> argumentAttributes, resultAttributes;
  DenseMap<Value, size_t> firstColumns;
  for (BlockArgument argument : original.getArguments()) {
    firstColumns[argument] = body->getNumArguments();
    appendColumnAttributes(argumentAttributes, function.getArgAttrDict(argument.getArgNumber()),
                           argument.getType());
    while (body->getNumArguments() < argumentAttributes.size())
      body->addArgument(getElementTypeOrSelf(argument), argument.getLoc());
    if (!isa<TensorType>(argument.getType()))
      argument.replaceAllUsesWith(body->getArguments().back());
  }
  for (Operation &op : *body)
    if (std::optional<size_t> place = unpackedPlace(op))
      op.getResult(0).replaceAllUsesWith(
          body->getArgument(firstColumns[op.getOperand(0)] + *place));

  SmallVector<Value> results;
  for (auto [position, result] : llvm::enumerate(body->back().getOperands())) {
    appendColumnAttributes(resultAttributes, function.getResultAttrDict(position),
                           result.getType());
    if (isa<TensorType>(result.getType()))
      llvm::append_range(results, result.getDefiningOp()->getOperands());
    else
      results.push_back(result);
  }
  body->back().setOperands(results);
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*body)))
    if (isPacking(op))
      op.erase();
  original.erase();
  function.setFunctionType(builder.getFunctionType(body->getArgumentTypes(), TypeRange(results)));
  function.setAllArgAttrs(argumentAttributes);
  function.setAllResultAttrs(resultAttributes);
}

} // namespace luthier
