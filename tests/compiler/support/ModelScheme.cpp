#include "tests/compiler/support/ModelScheme.h"

#include "runtime/scheme/TableFactors.h"

#include <array>
#include <cmath>

namespace luthier::test {
namespace {

constexpr double unit = 0x1p-24;

class ModelScheme : public Scheme {
public:
  ModelScheme(std::string name, unsigned digit, unsigned table, double budget, double rotation)
      : label(std::move(name)), digit(digit), table(table), budget(budget * unit),
        rotation(rotation * unit) {}

  std::string name() const override { return label; }
  std::string strategy() const override { return "model"; }
  unsigned digitBits() const override { return digit; }
  unsigned tableBits() const override { return table; }
  double selectionVariance() const override { return rotation; }
  std::size_t slots() const override { return chunkRows; }
  std::vector<KeyDescription> keys() const override { return {{"model-key", 1}}; }
  std::vector<Assumption> assumptions() const override { return {}; }

  double log2FailureProbability(double inputVariance) const override {
    return requiredLog2Failure * 2 * budget / (budget + inputVariance);
  }

  NoiseWeights lookupNoise(const Tables &tables) const override {
    NoiseWeights rows;
    if (table == digit) {
      for (const TableFactors::Output &output : factorTables(tables, digit).outputs)
        rows.emplace_back(output.multiplier.begin(), output.multiplier.end());
    } else {
      // A selection tree for each output, all driven by the same noisy bits.
      rows.assign(tables.outputs.size(), {1});
    }
    for (std::vector<double> &row : rows)
      for (double &weight : row)
        weight *= std::sqrt(rotation);
    return rows;
  }

  StageCost cost(const StageWork &work, std::size_t rows) const override {
    std::size_t rotations = work.lookups.size() + work.selections.size();
    std::size_t batches = (rotations * rows + slots() - 1) / slots();
    return {rotations, batches, static_cast<double>(batches)};
  }

private:
  std::string label;
  unsigned digit, table;
  double budget, rotation;
};

} // namespace

std::span<const Scheme *const> modelSchemes() {
  static const ModelScheme four("model-4", 4, 4, 8.5, 0.01), three("model-3", 3, 3, 8.5, 0.01),
      two("model-2", 2, 2, 8.5, 0.01), tight("model-tight", 4, 4, 2.5, 0.02),
      wide("model-wide", 4, 12, 8.5, 0.01), barelyWide("model-barely-wide", 3, 4, 2.5, 0.02);
  static const std::array<const Scheme *, 6> all = {&four,  &three, &two,
                                                    &tight, &wide,  &barelyWide};
  return all;
}

} // namespace luthier::test
