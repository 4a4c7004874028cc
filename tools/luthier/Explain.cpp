#include "runtime/files/CiphertextFile.h"
#include "runtime/files/Wording.h"
#include "tools/luthier/ClientSide.h"
#include "tools/luthier/Planning.h"
#include "tools/luthier/Terminal.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace luthier::driver {
namespace {

/// JSON has no minus infinity. This is log2 of the least positive double, and still an upper bound.
constexpr double leastLog2Probability = -1074;

struct Price {
  std::uint64_t rows;
  std::size_t rotationsPerRow = 0, batches = 0;
  std::uint64_t inputBytes, resultBytes;
};

Price priceOf(const Plan &plan, const Signature &signature, std::uint64_t rows) {
  const CiphertextLayout input{
      {}, signature.arguments, freshFormats(*plan.scheme, signature.arguments), rows};
  CiphertextLayout result{{}, signature.results, {}, rows};
  for (const ColumnEncoding &encoding : plan.results)
    result.formats.push_back(ColumnFormat::computed(encoding));
  Price price{.rows = rows, .inputBytes = input.fileBytes(), .resultBytes = result.fileBytes()};
  for (const StageReport &stage : plan.stages) {
    price.rotationsPerRow += stage.rotations;
    price.batches += stage.batches;
  }
  return price;
}

std::string asJsonText(const Plan &plan, const Price &price) {
  using Json = nlohmann::ordered_json;
  Json stages = Json::array();
  for (const StageReport &stage : plan.stages)
    stages.push_back({{"lookups", stage.lookups},
                      {"selections", stage.selections},
                      {"rotations_per_row", stage.rotations},
                      {"batches", stage.batches}});
  const Json report{
      {"strategy", plan.scheme->strategy()},
      {"scheme", plan.scheme->name()},
      {"rows", price.rows},
      {"security_bits", plan.scheme->securityBits()},
      {"log2_failure_probability", std::max(plan.log2FailureProbability, leastLog2Probability)},
      {"rotations_per_row", price.rotationsPerRow},
      {"batches", price.batches},
      {"predicted_seconds", plan.seconds},
      {"eval_key_bytes", evalKeyBytes(plan)},
      {"input_bytes", price.inputBytes},
      {"result_bytes", price.resultBytes},
      {"stages", stages}};
  return report.dump(2) + '\n';
}

std::string stageTable(const Plan &plan) {
  static constexpr std::string_view columns = "{:>5} {:>9} {:>12} {:>15} {:>9}\n";
  std::string table =
      fmt::format(columns, "Stage", "Lookups", "Selections", "Rotations/row", "Batches");
  std::size_t number = 0;
  for (const StageReport &stage : plan.stages)
    table += fmt::format(columns, ++number, stage.lookups, stage.selections, stage.rotations,
                         stage.batches);
  return table;
}

std::string asProse(const Plan &plan, const Price &price) {
  const Scheme &scheme = *plan.scheme;
  const std::string failure =
      bootstraps(plan)
          ? fmt::format("at most 2^{:.0f} for each bootstrap",
                        std::ceil(std::max(plan.log2FailureProbability, leastLog2Probability)))
          : "there is no bootstrap to fail";
  return reportLine("Strategy", fmt::format("{} ({})", scheme.strategy(), scheme.name())) +
         reportLine("Security", fmt::format("{:.0f} bits", std::floor(scheme.securityBits()))) +
         reportLine("Chance of failure", failure) +
         reportLine("Rotations per row", std::to_string(price.rotationsPerRow)) +
         reportLine("Predicted time",
                    fmt::format("{} on one thread, for {}", describeSeconds(plan.seconds),
                                countOf(price.rows, "row"))) +
         reportLine("Evaluation key", describeBytes(evalKeyBytes(plan))) +
         reportLine("Encrypted input", describeBytes(price.inputBytes)) +
         reportLine("Encrypted results", describeBytes(price.resultBytes)) +
         (bootstraps(plan) ? '\n' + stageTable(plan) : "");
}

} // namespace

void explain(const PlanOptions &options, bool asJson) {
  const Program program = loadProgram(options);
  const Plan plan = choosePlan(program, options);
  const Price price = priceOf(plan, signatureOf(program), options.rows);
  printAnswer(asJson ? asJsonText(plan, price) : asProse(plan, price));
}

} // namespace luthier::driver
