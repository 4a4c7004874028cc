// Columns that one scheme computed, with all the noise that it allows, as arguments of another.
#include "runtime/engine/Conversion.h"

#include "runtime/bootstrap/Registry.h"
#include "runtime/core/Packing.h"
#include "runtime/engine/StoredDigit.h"
#include "tests/runtime/Support.h"

#include <gmock/gmock.h>

#include <cmath>

namespace luthier::test {
namespace {

constexpr unsigned width = 4;
/// One for each value.
constexpr std::size_t rows = 1U << width;

const Backend &schemeNamed(std::string_view prefix) {
  for (const Scheme *scheme : namedSchemes())
    if (scheme->name().starts_with(prefix))
      return dynamic_cast<const Backend &>(*scheme);
  throw Error("no scheme's name starts with '{}'", prefix);
}

class Conversion : public testing::Test {
protected:
  struct Column {
    ColumnFormat format;
    std::vector<std::byte> bytes;
  };

  static double digitOf(std::size_t row, DigitField field, const ColumnEncoding &encoding) {
    return std::ldexp((row >> field.shift) % (1U << field.bits),
                      -static_cast<int>(encoding.modulusBits));
  }

  Column store(const ColumnEncoding &encoding) {
    Column column{ColumnFormat::computed(encoding), {}};
    std::normal_distribution<double> noise;
    for (const DigitField field : encoding.fields) {
      Polynomial message(ringShape.degree);
      for (std::size_t row = 0; row < rows; ++row)
        message[coefficientOfSlot(row)] =
            digitOf(row, field, encoding) + std::sqrt(encoding.variance) * noise(random);
      appendDigit(encrypt(secret, message), column.format, rows, column.bytes);
    }
    return column;
  }

  Column noisiestResultOf(const Scheme &scheme) {
    return store({scheme.modulusBits(), uniformFields(width, scheme.digitBits()),
                  0.999 * scheme.maxResultVariance()});
  }

  void addKeys(const Backend &scheme) { keys.generate(scheme.keyRecipes(), key); }

  void checkLoading(const std::vector<Column> &columns, const Scheme &scheme) {
    const ColumnEncoding wanted = scheme.inputEncoding(width);
    std::vector<StoredColumn> stored;
    for (const Column &column : columns)
      stored.push_back({&column.format, column.bytes});
    Evaluators evaluators(keys);
    double reported = 0;
    const std::vector<Glwe> digits = loadArguments(stored, std::vector(columns.size(), wanted),
                                                   rows, scheme, evaluators, [&](double done) {
                                                     EXPECT_GE(done, reported - 1e-9);
                                                     reported = done;
                                                   });
    EXPECT_NEAR(reported, 1, 1e-9);

    ASSERT_EQ(digits.size(), columns.size() * wanted.fields.size());
    NoiseMeter meter;
    for (std::size_t i = 0; i < digits.size(); ++i) {
      const Polynomial phases = phase(secret, digits[i]);
      for (std::size_t row = 0; row < rows; ++row)
        meter.add(phases[coefficientOfSlot(row)],
                  digitOf(row, wanted.fields[i % wanted.fields.size()], wanted));
    }
    EXPECT_TRUE(meter.agreesWith(wanted.variance, 1e6));
  }

  std::mt19937_64 random{21};
  SecretKey key = seededKey(21);
  GlweSecret secret = GlweSecret::ring(key);
  MemoryKeys keys;
};

TEST_F(Conversion, ANoisyNarrowColumnNeedsItsOwnSchemeFirst) {
  const Backend &narrow = schemeNamed("ntru3"), &wide = schemeNamed("classic4");
  std::vector<Column> columns;
  columns.push_back(noisiestResultOf(narrow));
  addKeys(wide);
  EXPECT_THAT([&] { checkLoading(columns, wide); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("keygen --extend")));
  addKeys(narrow);
  // Beside it go columns that take one lookup.
  columns.push_back(store({narrow.modulusBits(), uniformFields(width, 1), 0}));
  columns.push_back(store({wide.modulusBits(), wide.inputEncoding(width).fields, 0}));
  checkLoading(columns, wide);
}

TEST_F(Conversion, AColumnGivenTwiceGetsIndependentNoise) {
  const Backend &scheme = schemeNamed("classic4");
  addKeys(scheme);
  const ColumnEncoding wanted = scheme.inputEncoding(width);
  const Column column = store({wanted.modulusBits, wanted.fields, 0});
  Evaluators evaluators(keys);
  const std::vector<Glwe> digits =
      loadArguments(std::vector<StoredColumn>(2, {&column.format, column.bytes}),
                    std::vector(2, wanted), rows, scheme, evaluators, ignoreProgress);
  NoiseMeter differences;
  for (std::size_t i = 0; i < wanted.fields.size(); ++i) {
    const Polynomial first = phase(secret, digits[i]);
    const Polynomial second = phase(secret, digits[wanted.fields.size() + i]);
    for (std::size_t row = 0; row < rows; ++row)
      differences.add(first[coefficientOfSlot(row)], second[coefficientOfSlot(row)]);
  }
  EXPECT_TRUE(
      differences.agreesWith(2 * varianceOf(scheme.lookupNoise({{2}, {{0, 1}}}).front()), 1.5));
}

using Pair = std::pair<std::string, std::string>;
class ConversionBetween : public Conversion, public testing::WithParamInterface<Pair> {};

TEST_P(ConversionBetween, TakesTheKeysOfBoth) {
  const Backend &from = schemeNamed(GetParam().first), &to = schemeNamed(GetParam().second);
  addKeys(from);
  addKeys(to);
  checkLoading({noisiestResultOf(from)}, to);
}

INSTANTIATE_TEST_SUITE_P(Schemes, ConversionBetween,
                         testing::Values(Pair{"ntru4", "classic4"}, Pair{"classic4", "ntru4"},
                                         Pair{"ntru3", "batched4"}, Pair{"classic4", "ntru3"},
                                         Pair{"ntru3", "ntru4"}, Pair{"ntru4", "ntru3"},
                                         Pair{"batched4", "ntru3"}),
                         [](const auto &info) {
                           return info.param.first + "_to_" + info.param.second;
                         });

} // namespace
} // namespace luthier::test
