// Runs any of the compiler's passes on a file of MLIR.
#include "compiler/Passes.h"
#include "dialects/lut/Lut.h"
#include "runtime/bootstrap/Registry.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

#ifdef LUTHIER_MODEL_SCHEMES
#include "tests/compiler/support/ModelScheme.h"
#endif

using namespace luthier;

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registerDialects(registry);
  registry.addExtension(+[](mlir::MLIRContext *, lut::LutDialect *dialect) {
    for (const Scheme *scheme : namedSchemes())
      dialect->addScheme(scheme->name(), *scheme);
#ifdef LUTHIER_MODEL_SCHEMES
    for (const Scheme *scheme : test::modelSchemes())
      dialect->addScheme(scheme->name(), *scheme);
#endif
  });
  registerPassesAndPipelines();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "Luthier's passes\n", registry));
}
