// The enc.* attributes. An unknown one is an error, so that a typo cannot change a program.
#include "dialects/enc/Enc.h"

using namespace mlir;
using namespace luthier::enc;

namespace {

LogicalResult verifyColumnAttribute(Location location, NamedAttribute attribute) {
  StringRef name = attribute.getName();
  if (name == nameAttribute) {
    auto text = dyn_cast<StringAttr>(attribute.getValue());
    if (!text || text.empty())
      return emitError(location) << "'" << name << "' needs a string that is not empty";
    if (llvm::any_of(text.getValue(), [](unsigned char letter) { return letter < ' '; }))
      return emitError(location) << "'" << name << "' cannot hold a control character";
    return success();
  }
  if (name == signedAttribute || name == "enc.secret") {
    if (!isa<UnitAttr>(attribute.getValue()))
      return emitError(location) << "'" << name << "' takes no value";
    return success();
  }
  if (name == "enc.shared" || name == "enc.reduce")
    return emitError(location) << "'" << name << "' is not supported yet";
  return emitError(location) << "unknown attribute '" << name << "'; an argument or result takes '"
                             << nameAttribute << "' and '" << signedAttribute << "'";
}

} // namespace

LogicalResult EncDialect::verifyRegionArgAttribute(Operation *op, unsigned regionIndex,
                                                   unsigned index, NamedAttribute attribute) {
  Region &body = op->getRegion(regionIndex);
  bool hasArgument = index < body.getNumArguments();
  return verifyColumnAttribute(hasArgument ? body.getArgument(index).getLoc() : op->getLoc(),
                               attribute);
}

LogicalResult EncDialect::verifyRegionResultAttribute(Operation *op, unsigned, unsigned,
                                                      NamedAttribute attribute) {
  return verifyColumnAttribute(op->getLoc(), attribute);
}

LogicalResult EncDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  return op->emitError() << "unknown attribute '" << attribute.getName().getValue()
                         << "'; enc attributes belong on a function's arguments and results";
}
