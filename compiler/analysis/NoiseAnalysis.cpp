#include "compiler/analysis/NoiseAnalysis.h"

#include "compiler/analysis/Target.h"

#include "llvm/ADT/IntEqClasses.h"

#include <cmath>

using namespace mlir;

namespace luthier {
namespace {

/// For sorted lists.
bool overlap(ArrayRef<unsigned> lhs, ArrayRef<unsigned> rhs) {
  if (lhs.size() > rhs.size())
    std::swap(lhs, rhs);
  return llvm::any_of(lhs, [&](unsigned item) { return llvm::binary_search(rhs, item); });
}

void unite(std::vector<unsigned> &sorted, ArrayRef<unsigned> more) {
  std::vector<unsigned> both;
  std::ranges::set_union(sorted, more, std::back_inserter(both));
  sorted = std::move(both);
}

} // namespace

NoiseAnalysis::NoiseAnalysis(const Scheme &scheme)
    : scheme(scheme),
      argumentDeviation(std::sqrt(scheme.inputEncoding(scheme.digitBits()).variance)) {}

double NoiseAnalysis::varianceOf(const LinearForm &form) {
  // What the sum takes from each origin.
  struct Share {
    std::vector<double> weights;
    double inheritedDeviation = 0;
    ArrayRef<Origin> inheritedFrom;
  };
  llvm::SmallMapVector<Origin, Share, 8> byOrigin;
  for (Term term : form.terms) {
    const Atom &atom = atomOf(term.digit);
    auto scale = static_cast<double>(term.coefficient);
    Share &share = byOrigin[atom.origin];
    share.weights.resize(atom.weights.size());
    for (auto [total, weight] : llvm::zip_equal(share.weights, atom.weights))
      total += scale * weight;
    share.inheritedDeviation += std::abs(scale) * atom.inheritedDeviation;
    share.inheritedFrom = atom.inheritedFrom;
  }
  auto shares = byOrigin.takeVector();

  // A selection joins a cluster with all that it may be correlated with. Clusters are independent.
  llvm::IntEqClasses clusters(shares.size());
  for (auto [index, selection] : llvm::enumerate(llvm::make_second_range(shares)))
    for (size_t other = 0; !selection.inheritedFrom.empty() && other < shares.size(); ++other)
      if (other != index && (llvm::binary_search(selection.inheritedFrom, shares[other].first) ||
                             overlap(selection.inheritedFrom, shares[other].second.inheritedFrom)))
        clusters.join(index, other);
  clusters.compress();

  struct Cluster {
    double exactVariance, boundedDeviation;
    unsigned size;
  };
  SmallVector<Cluster> totals(clusters.getNumClasses(), Cluster{});
  for (auto [index, share] : llvm::enumerate(llvm::make_second_range(shares))) {
    Cluster &total = totals[clusters[index]];
    total.exactVariance += luthier::varianceOf(share.weights);
    total.boundedDeviation += share.inheritedDeviation;
    ++total.size;
  }
  // Within a cluster, deviations add. But a selection's own noise is independent of what it
  // inherits.
  double variance = 0;
  for (auto [exact, bounded, size] : totals)
    variance += exact + bounded * bounded + (size > 1 ? 2 * bounded * std::sqrt(exact) : 0);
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
      unite(result.inheritedFrom, atom.inheritedFrom);
      unite(result.inheritedFrom, atom.origin);
    }
  }

  return result;
}

void NoiseAnalysis::define(Value digit, Atom atom) {
  atoms[digit] = &storage.emplace_back(std::move(atom));
}

} // namespace luthier
