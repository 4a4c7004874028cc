#include "compiler/frontend/RowFeatures.h"

#include "dialects/enc/Enc.h"

using namespace mlir;

LogicalResult luthier::refuseRowFeatures(func::FuncOp function) {
  auto refuse = [](Location location, StringRef name) {
    return emitError(location) << "'" << name << "' is not supported yet";
  };
  for (BlockArgument argument : function.getArguments())
    for (StringRef name : {enc::sharedAttribute, enc::plainAttribute})
      if (function.getArgAttr(argument.getArgNumber(), name))
        return refuse(argument.getLoc(), name);
  for (unsigned result = 0; result < function.getNumResults(); ++result)
    if (function.getResultAttr(result, enc::reduceAttribute))
      return refuse(function.getLoc(), enc::reduceAttribute);
  for (Operation &op : function.getOps())
    if (isa<enc::RowIndexOp>(op))
      return refuse(op.getLoc(), op.getName().getStringRef());
  return success();
}
