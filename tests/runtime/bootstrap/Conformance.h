#pragma once

#include "runtime/bootstrap/rotation/RotationScheme.h"
#include "tests/runtime/Support.h"

#include <deque>

namespace luthier::test {

/// Makes a scheme's keys and holds it to its description.
class Conformance {
public:
  Conformance(const Backend &scheme, std::uint64_t seed);

  /// Runs one stage with every kind of work that the scheme takes, on inputs with all the noise
  /// that it allows. Every output must be right, and each kind's noise within `slack` of its
  /// formula.
  void checkStage(std::size_t rows, double slack);

  /// A lookup of several inputs with random tables.
  void checkWideLookup(const std::vector<unsigned> &inputSizes, std::size_t outputs,
                       std::size_t rows, double slack);

  void checkLookup(const Tables &tables, std::size_t rows, double slack);

  /// One table and one selection of full size: what digits too wide to share a rotation are for.
  void checkSingleOutputs(std::size_t rows, double slack);

private:
  struct Input {
    std::vector<int> values;
    Glwe ciphertext;
  };
  /// Covers the range where there are rows enough, and always holds both of its ends.
  const Input &input(int lowest, unsigned count, std::size_t rows, double variance);
  std::vector<int> randomTable(std::size_t size, unsigned bits);
  void addLookup(const std::vector<unsigned> &sizes, int lowest,
                 std::vector<std::vector<int>> tables);
  void addSelection(unsigned choices);
  void runAndCheck(double slack);

  const Backend &scheme;
  std::mt19937_64 random;
  SecretKey key;
  GlweSecret secret;
  MemoryKeys keys;
  std::unique_ptr<Evaluator> evaluator;

  struct Expected {
    std::vector<int> values;
    double variance;
  };
  Stage stage;
  std::deque<Input> inputs;
  std::vector<Expected> expected;
};

struct RotationNoise {
  /// Of every coefficient.
  NoiseMeter accumulators;
  /// How far each rotation is from its phase, on the torus.
  NoiseMeter phases;
};

/// Rotates a spike in every slot by a random phase.
RotationNoise measureRotation(const RotationScheme &scheme, Rotator &rotator, const SecretKey &key);

} // namespace luthier::test
