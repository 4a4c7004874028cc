#pragma once

#include "runtime/bootstrap/circuit/TreeScheme.h"

namespace luthier {

/// Lays the rotations of all rows of all lookups end to end, and cuts that line into batches. After
/// each batch it evaluates the trees of the rows that are complete.
class TreeEvaluator final : public Evaluator {
public:
  TreeEvaluator(const TreeScheme &scheme, const KeyStore &keys);
  std::vector<Glwe> run(const Stage &stage, const Progress &progress) override;

private:
  /// One row of one lookup, and its part of the line.
  struct Task {
    std::size_t lookup, begin, end;
  };
  struct Line {
    std::vector<Task> tasks;
    std::vector<DigitRotation> rotations;
  };
  Line layOut(const Stage &stage) const;

  const TreeScheme &scheme;
  SelectorKeys selectorKeys;
  std::unique_ptr<DigitRotator> rotator;
};

} // namespace luthier
