#include "compiler/analysis/NoiseAnalysis.h"

#include "compiler/analysis/Target.h"

#include "llvm/ADT/IntEqClasses.h"

#include <cmath>

using namespace mlir;

namespace luthier {

NoiseAnalysis::NoiseAnalysis(const Scheme &scheme)
    : scheme(scheme),
      argumentDeviation(std::sqrt(scheme.inputEncoding(scheme.digitBits()).variance)) {}

double NoiseAnalysis::varianceOf(const LinearForm &form) {
  // Terms that have an origin in common form a cluster. Clusters are independent.
  llvm::IntEqClasses clusters(form.terms.size());
  llvm::SmallDenseMap<Origin, unsigned, 16> firstTerm;
  llvm::SmallMapVector<Origin, std::vector<double>, 16> weights;
  SmallVector<double> inherited;
  for (auto [index, term] : llvm::enumerate(form.terms)) {
    const Atom &atom = atomOf(term.digit);
    auto scale = static_cast<double>(term.coefficient);
    std::vector<double> &sum = weights[atom.origin];
    sum.resize(atom.weights.size());
    for (auto [total, weight] : llvm::zip_equal(sum, atom.weights))
      total += scale * weight;
    inherited.push_back(std::abs(scale) * atom.inheritedDeviation);
    for (Origin origin : llvm::concat<const Origin>(ArrayRef(atom.origin), atom.inheritedFrom))
      clusters.join(index, firstTerm.try_emplace(origin, index).first->second);
  }
  clusters.compress();
  SmallVector<double> known(clusters.getNumClasses()), bounded(clusters.getNumClasses());
  for (const auto &[origin, sum] : weights)
    known[clusters[firstTerm[origin]]] += luthier::varianceOf(sum);
  for (auto [index, deviation] : llvm::enumerate(inherited))
    bounded[clusters[index]] += deviation;

  // A selection's own noise is independent of what it inherits, so alone it needs no bound.
  SmallVector<unsigned> sizes(clusters.getNumClasses());
  for (size_t index = 0; index < form.terms.size(); ++index)
    ++sizes[clusters[index]];
  double variance = 0;
  for (auto [exact, deviation, size] : llvm::zip_equal(known, bounded, sizes))
    variance += exact + deviation * deviation + (size > 1 ? 2 * deviation * std::sqrt(exact) : 0);
  return variance;
}

std::optional<double> NoiseAnalysis::worstInputVariance(func::FuncOp function) {
  std::optional<double> worst;
  for (Operation &op : function.front()) {
    if (!isBootstrap(&op))
      continue;
    auto select = dyn_cast<lut::SelectOp>(op);
    for (Value input : op.getOperands().take_front(select ? 1 : op.getNumOperands()))
      worst = std::max(worst.value_or(0), varianceOf(input));
    // In program order, a chain of selections needs no recursion.
    if (select)
      atomOf(select);
  }
  return worst;
}

const NoiseAnalysis::Atom &NoiseAnalysis::atomOf(Value digit) {
  if (const Atom *known = atoms.lookup(digit))
    return *known;
  if (auto lookup = digit.getDefiningOp<lut::LookupOp>()) {
    Origin origin = nextOrigin++;
    NoiseWeights rows = scheme.lookupNoise(tablesOf(lookup));
    for (auto [output, row] : llvm::zip_equal(lookup.getOutputs(), rows))
      define(output, {origin, std::move(row)});
  } else if (auto select = digit.getDefiningOp<lut::SelectOp>()) {
    define(digit, describe(select));
  } else {
    define(digit, {nextOrigin++, {argumentDeviation}});
  }
  return *atoms[digit];
}

NoiseAnalysis::Atom NoiseAnalysis::describe(lut::SelectOp select) {
  Atom result = {nextOrigin++, {std::sqrt(scheme.selectionVariance())}};
  for (Value choice : select.getChoices()) {
    LinearForm form = expander.expand(choice);
    result.inheritedDeviation = std::max(result.inheritedDeviation, std::sqrt(varianceOf(form)));
    for (Term term : form.terms) {
      const Atom &atom = atomOf(term.digit);
      result.inheritedFrom.push_back(atom.origin);
      llvm::append_range(result.inheritedFrom, atom.inheritedFrom);
    }
  }
  llvm::sort(result.inheritedFrom);
  result.inheritedFrom.erase(llvm::unique(result.inheritedFrom), result.inheritedFrom.end());
  return result;
}

void NoiseAnalysis::define(Value digit, Atom atom) {
  atoms[digit] = &storage.emplace_back(std::move(atom));
}

} // namespace luthier
