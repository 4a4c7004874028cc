#include "compiler/frontend/Passes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace luthier {
namespace {

#define GEN_PASS_REGISTRATION
#include "compiler/frontend/Passes.h.inc"

} // namespace

void buildFrontendPipeline(OpPassManager &manager, StringRef entry, bool allSecret) {
  manager.addPass(createUpstreamToEncPass({entry.str(), allSecret}));
  manager.addPass(createSelectEntryPass({entry.str()}));
}

void registerFrontendPasses() { registerPasses(); }

} // namespace luthier
