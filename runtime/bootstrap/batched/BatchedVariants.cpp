#include "runtime/bootstrap/batched/BatchedVariants.h"

#include "runtime/bootstrap/batched/BatchedScheme.h"

namespace luthier {
namespace {

constexpr SparseSecretParameters signedSecret(unsigned magnitude) {
  return {.weight = 48,
          .gapBound = 128,
          .noiseBits = 18,
          .switchGadget = {6, 3},
          .magnitude = magnitude};
}

/// Its key switch is quiet enough for 8-bit digits.
constexpr SparseSecretParameters degree4096{
    .weight = 42, .gapBound = 256, .noiseBits = 23, .switchGadget = {6, 4}, .degree = 4096};
constexpr SparseSecretParameters degree8192{
    .weight = 34, .gapBound = 512, .noiseBits = 20, .switchGadget = {6, 3}, .degree = 8192};

void add(Family &family, BatchedParameters parameters,
         std::optional<PackingSwitchParameters> packing = {}) {
  family.push_back(std::make_unique<BatchedScheme>(std::move(parameters), packing));
}

} // namespace

Family batchedVariants() {
  constexpr Gadget gadget{22.5, 1};
  Family family;
  add(family, {2, standardSparse, standardAccumulator, gadget, {4, 3}});
  add(family, {3, standardSparse, {4, 512}, gadget, {4, 3}});
  add(family, {4, signedSecret(1), standardAccumulator, gadget, {4, 3}});
  add(family, {4, signedSecret(4), standardAccumulator, gadget, {4, 3}});
  add(family, {4, degree4096, standardAccumulator, gadget, {5, 3}});
  add(family, {4, degree8192, standardAccumulator, gadget, {6, 3}});

  BatchedParameters twoBitsAtATime{4, standardSparse, standardAccumulator, {23, 1}, {2, 2, 2, 1}};
  twoBitsAtATime.mirroredTaps = true;
  add(family, twoBitsAtATime);

  add(family, {4, standardSparse, standardAccumulator, gadget, {4, 3}}, {{.gadget = {21, 1}}});
  // The ring secret is a quarter nonzero, and one in 13,000 of them has a fuller block. With so
  // many picks, the trees' noise leaves room for narrow digits only.
  add(family, {2, standardSparse, standardAccumulator, gadget, {4, 3}},
      {{.gadget = {23, 1}, .blockBits = 5, .picks = 20}});
  return family;
}

Family wideBatchedVariants() {
  // A digit needs 64 steps of the accumulator for each of its values. Where accumulators grow
  // large, fewer slots keep a batch small.
  constexpr Gadget gadget{22.5, 1};
  Family family;
  add(family, {5, standardSparse, ringShape, gadget, {4, 3}});
  add(family, {6, degree4096, ringShape, gadget, {5, 3}, /*components=*/1, /*refinement=*/2});
  add(family, {7, degree4096, ringShape, gadget, {6}, /*components=*/8, /*refinement=*/4});
  add(family, {8, degree4096, ringShape, gadget, {5}, /*components=*/16, /*refinement=*/8});
  return family;
}

} // namespace luthier
