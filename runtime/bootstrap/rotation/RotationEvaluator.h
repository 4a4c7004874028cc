#pragma once

#include "runtime/bootstrap/rotation/RotationScheme.h"
#include "runtime/core/Packing.h"
#include "runtime/scheme/TableFactors.h"

namespace luthier {

/// Runs a stage as batches of blind rotations. It lays all rows of all lookups and selections end
/// to end, and cuts that line into batches; each slot gets the test polynomial of its own lookup.
class RotationEvaluator final : public Evaluator {
public:
  RotationEvaluator(const RotationScheme &scheme, const KeyStore &keys);
  std::vector<Glwe> run(const Stage &stage, const Progress &progress) override;

private:
  /// A lookup or a selection. The latter has choices, and the identity as its only multiplier.
  struct Job {
    LookupInput input;
    TableFactors factors;
    std::span<const Glwe *const> choices;
  };

  template <class OutputPacker>
  std::vector<Glwe> runJobs(std::span<const Job> jobs, std::size_t rows, OutputPacker packer,
                            const Progress &progress);

  /// Of `count` slots, from `first` on in the line.
  Glwe gatherPhases(std::span<const Job> jobs, std::size_t rows, std::size_t first,
                    std::size_t count) const;
  /// The same, for no more than one ring ciphertext holds.
  Glwe gatherChunk(std::span<const Job> jobs, std::size_t rows, std::size_t first,
                   std::size_t count) const;
  Glwe publicTest(const std::vector<int> &base) const;
  Glwe encryptedTest(std::span<const Glwe *const> choices, std::size_t row) const;
  std::vector<Glwe> applyMultipliers(const TableFactors &factors, const Glwe &accumulator) const;

  /// The table entry that a box of the test polynomial holds.
  std::size_t entryOfBox(std::size_t box) const;
  double halfDigits(int count) const;

  const RotationScheme &scheme;
  PackingKey packingKey;
  std::optional<PackingSwitch> packingSwitch;
  std::unique_ptr<Rotator> rotator;
};

} // namespace luthier
