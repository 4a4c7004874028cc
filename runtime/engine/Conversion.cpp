#include "runtime/engine/Conversion.h"

#include "runtime/bootstrap/Registry.h"
#include "runtime/engine/StoredDigit.h"
#include "runtime/support/Error.h"

#include <cmath>
#include <deque>

namespace luthier {
namespace {

/// The bits that a stored field and a wanted field have in common.
struct Piece {
  std::size_t from, to;
  DigitField bits;
};

/// One column on its way from one encoding to another.
class Recoding {
public:
  Recoding(const ColumnEncoding &stored, const ColumnEncoding &wanted)
      : stored(stored), wanted(wanted) {
    for (std::size_t to = 0; to < wanted.fields.size(); ++to)
      for (std::size_t from = 0; from < stored.fields.size(); ++from) {
        const DigitField a = stored.fields[from], b = wanted.fields[to];
        const unsigned low = std::max(a.shift, b.shift);
        const unsigned high = std::min(a.shift + a.bits, b.shift + b.bits);
        if (low < high)
          pieces.push_back({from, to, {low, high - low}});
      }
  }

  /// The factor that moves a piece to its place in its wanted digit, from digits of this modulus.
  double weight(const Piece &piece, unsigned modulusBits) const {
    return std::exp2(1.0 * modulusBits - wanted.modulusBits + piece.bits.shift -
                     wanted.fields[piece.to].shift);
  }

  bool isLinear() const {
    return stored.modulusBits >= wanted.modulusBits && pieces.size() == stored.fields.size() &&
           isQuietEnough([&](const Piece &piece) {
             return std::pow(weight(piece, stored.modulusBits), 2) * stored.variance;
           });
  }

  /// The factor that gives a stored digit the modulus of `scheme`, if that is the smaller.
  double inputScale(const Scheme &scheme) const {
    return std::exp2(std::fmax(0, 1.0 * stored.modulusBits - scheme.modulusBits()));
  }

  Tables table(const Piece &piece, const Scheme &scheme) const {
    // Where the scheme's modulus is the larger, it sees each stored value as a multiple.
    const DigitField source = stored.fields[piece.from];
    const unsigned spread =
        scheme.modulusBits() - std::min(scheme.modulusBits(), stored.modulusBits);
    std::vector<int> entries((((1U << source.bits) - 1) << spread) + 1);
    for (unsigned i = 0; i < entries.size(); ++i) {
      const unsigned value = (i + (1U << spread) / 2) >> spread;
      const unsigned bits =
          value >> (piece.bits.shift - source.shift) & ((1U << piece.bits.bits) - 1);
      entries[i] = static_cast<int>(bits * weight(piece, scheme.modulusBits()));
    }
    return {{static_cast<unsigned>(entries.size())}, {entries}};
  }

  bool canLookUpWith(const Scheme &scheme) const {
    return scheme.modulusBits() >= wanted.modulusBits &&
           std::ranges::max(stored.fields, {}, &DigitField::bits).bits <= scheme.digitBits() &&
           scheme.log2FailureProbability(std::pow(inputScale(scheme), 2) * stored.variance) <=
               requiredLog2Failure &&
           isQuietEnough([&](const Piece &piece) {
             return varianceOf(scheme.lookupNoise(table(piece, scheme)).front());
           });
  }

  std::vector<Piece> pieces;

private:
  template <class Variance>
  bool isQuietEnough(const Variance &varianceOfPiece) const {
    // Stored digits may be correlated, so their deviations add.
    std::vector<double> deviations(wanted.fields.size());
    for (const Piece &piece : pieces)
      deviations[piece.to] += std::sqrt(varianceOfPiece(piece));
    return std::pow(std::ranges::max(deviations), 2) <= wanted.variance * (1 + 1e-9);
  }

  const ColumnEncoding &stored, &wanted;
};

const Scheme &chooseScheme(const Recoding &recoding, std::size_t column, const Scheme &preferred,
                           const Evaluators &evaluators) {
  const auto serves = [&](const Scheme *scheme) {
    return evaluators.hasKeysFor(*scheme) && recoding.canLookUpWith(*scheme);
  };
  if (serves(&preferred))
    return preferred;
  if (const auto found = std::ranges::find_if(allSchemes(), serves); found != allSchemes().end())
    return **found;
  throw Error(
      "argument {} is stored in another encoding, and the evaluation key has no bootstrapping "
      "key that can convert it; use the evaluation key of the program that computed it, "
      "extended for this one with `keygen --extend`",
      column + 1);
}

} // namespace

std::vector<Glwe> loadArguments(std::span<const StoredColumn> stored,
                                std::span<const ColumnEncoding> wanted, std::size_t rows,
                                const Scheme &preferred, Evaluators &evaluators,
                                const Progress &progress) {
  struct Work {
    Stage stage;
    std::vector<std::size_t> targets;
  };
  std::map<const Scheme *, Work> work;
  std::deque<Glwe> inputs;
  std::vector<Glwe> digits;
  for (std::size_t column = 0; column < wanted.size(); ++column) {
    const ColumnEncoding &encoding = stored[column].format->encoding;
    if (encoding.width() != wanted[column].width())
      throw Error("argument {} has {} bits, but its stored column has {}", column + 1,
                  wanted[column].width(), encoding.width());
    const std::size_t first = digits.size();
    for (std::size_t i = 0; i < wanted[column].fields.size(); ++i)
      digits.emplace_back(ringShape);

    const Recoding recoding(encoding, wanted[column]);
    if (recoding.isLinear()) {
      for (const Piece &piece : recoding.pieces)
        digits[first + piece.to].add(readDigit(stored[column], rows, piece.from),
                                     recoding.weight(piece, encoding.modulusBits));
      continue;
    }
    const Scheme &scheme = chooseScheme(recoding, column, preferred, evaluators);
    for (const Piece &piece : recoding.pieces) {
      Glwe &input = inputs.emplace_back(readDigit(stored[column], rows, piece.from));
      input.scale(recoding.inputScale(scheme));
      work[&scheme].stage.lookups.push_back({{{&input, 0}}, recoding.table(piece, scheme)});
      work[&scheme].targets.push_back(first + piece.to);
    }
  }

  std::size_t done = 0;
  for (auto &[scheme, job] : work) {
    job.stage.rows = rows;
    const std::vector<Glwe> outputs = evaluators[*scheme].run(
        job.stage, partOf(progress, share(done++, work.size()), share(1, work.size())));
    for (std::size_t i = 0; i < outputs.size(); ++i)
      digits[job.targets[i]].add(outputs[i]);
  }
  return digits;
}

} // namespace luthier
