// What each instruction computes. This is the language's one definition.
#include "dialects/enc/Enc.h"

#include <array>
#include <bit>

using namespace mlir;
using namespace luthier::enc;

namespace {

using Elements = ArrayRef<uint64_t>;

int64_t asSigned(uint64_t element, Value operand) {
  return llvm::SignExtend64(element, widthOf(operand));
}

bool isSignedLess(uint64_t lhs, uint64_t rhs, Value operand) {
  return asSigned(lhs, operand) < asSigned(rhs, operand);
}

uint64_t rotateLeft(uint64_t element, uint64_t amount, unsigned width) {
  amount %= width;
  return amount ? element << amount | element >> (width - amount) : element;
}

/// In GF(2^8), modulo x^8 + x^4 + x^3 + x + 1.
constexpr uint8_t multiplyInField(uint8_t lhs, uint8_t rhs) {
  uint8_t product = 0;
  for (; rhs; rhs >>= 1) {
    product ^= rhs & 1 ? lhs : 0;
    lhs = lhs << 1 ^ (lhs & 0x80 ? 0x1b : 0);
  }
  return product;
}

/// The field's inverse, then an affine map (FIPS 197, section 5.1.1).
constexpr std::array<uint8_t, 256> sbox = [] {
  std::array<uint8_t, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    // The inverse is the power 254 = 2 + 4 + ... + 128, which also takes zero to zero.
    uint8_t inverse = 1, square = byte;
    for (int step = 0; step < 7; ++step) {
      square = multiplyInField(square, square);
      inverse = multiplyInField(inverse, square);
    }
    table[byte] = 0x63;
    for (int turn = 0; turn < 5; ++turn)
      table[byte] ^= std::rotl(inverse, turn);
  }
  return table;
}();

} // namespace

uint64_t Instruction::evaluate(Elements elements) {
  return lowBits(compute(elements), widthOf(getOperation()->getResult(0)));
}

uint64_t AndOp::compute(Elements x) { return x[0] & x[1]; }
uint64_t OrOp::compute(Elements x) { return x[0] | x[1]; }
uint64_t XorOp::compute(Elements x) { return x[0] ^ x[1]; }
uint64_t NotOp::compute(Elements x) { return ~x[0]; }
uint64_t AddOp::compute(Elements x) { return x[0] + x[1]; }
uint64_t SubOp::compute(Elements x) { return x[0] - x[1]; }
uint64_t MulOp::compute(Elements x) { return x[0] * x[1]; }
uint64_t MinUOp::compute(Elements x) { return std::min(x[0], x[1]); }
uint64_t MaxUOp::compute(Elements x) { return std::max(x[0], x[1]); }
uint64_t MinSOp::compute(Elements x) { return isSignedLess(x[0], x[1], getLhs()) ? x[0] : x[1]; }
uint64_t MaxSOp::compute(Elements x) { return isSignedLess(x[0], x[1], getLhs()) ? x[1] : x[0]; }
uint64_t ExtUOp::compute(Elements x) { return x[0]; }
uint64_t ExtSOp::compute(Elements x) { return asSigned(x[0], getInput()); }
uint64_t TruncOp::compute(Elements x) { return x[0]; }
uint64_t SboxOp::compute(Elements x) { return sbox[x[0]]; }
uint64_t SelectOp::compute(Elements x) { return x[0] ? x[1] : x[2]; }

// Where `arith` leaves a division undefined, the result is RISC-V's.
uint64_t DivUOp::compute(Elements x) { return x[1] ? x[0] / x[1] : ~uint64_t{0}; }
uint64_t RemUOp::compute(Elements x) { return x[1] ? x[0] % x[1] : x[0]; }

uint64_t DivSOp::compute(Elements x) {
  int64_t divisor = asSigned(x[1], getRhs());
  if (divisor == -1)
    return -x[0];
  return divisor ? asSigned(x[0], getLhs()) / divisor : -1;
}

uint64_t RemSOp::compute(Elements x) {
  int64_t divisor = asSigned(x[1], getRhs());
  if (divisor == -1)
    return 0;
  return divisor ? asSigned(x[0], getLhs()) % divisor : x[0];
}

uint64_t ShlOp::compute(Elements x) { return x[1] < maxWidth ? x[0] << x[1] : 0; }
uint64_t ShrUOp::compute(Elements x) { return x[1] < maxWidth ? x[0] >> x[1] : 0; }

uint64_t ShrSOp::compute(Elements x) {
  return asSigned(x[0], getLhs()) >> std::min<uint64_t>(x[1], maxWidth - 1);
}

uint64_t RotlOp::compute(Elements x) { return rotateLeft(x[0], x[1], widthOf(getType())); }

uint64_t RotrOp::compute(Elements x) {
  unsigned width = widthOf(getType());
  return rotateLeft(x[0], width - x[1] % width, width);
}

uint64_t AbsOp::compute(Elements x) { return asSigned(x[0], getInput()) < 0 ? -x[0] : x[0]; }
uint64_t PopcountOp::compute(Elements x) { return std::popcount(x[0]); }
uint64_t CtlzOp::compute(Elements x) { return widthOf(getType()) - std::bit_width(x[0]); }
uint64_t CttzOp::compute(Elements x) { return x[0] ? std::countr_zero(x[0]) : widthOf(getType()); }

uint64_t CmpOp::compute(Elements x) {
  switch (getPredicate()) {
  case Predicate::eq:
    return x[0] == x[1];
  case Predicate::ne:
    return x[0] != x[1];
  case Predicate::slt:
    return isSignedLess(x[0], x[1], getLhs());
  case Predicate::sle:
    return !isSignedLess(x[1], x[0], getLhs());
  case Predicate::sgt:
    return isSignedLess(x[1], x[0], getLhs());
  case Predicate::sge:
    return !isSignedLess(x[0], x[1], getLhs());
  case Predicate::ult:
    return x[0] < x[1];
  case Predicate::ule:
    return x[0] <= x[1];
  case Predicate::ugt:
    return x[0] > x[1];
  case Predicate::uge:
    return x[0] >= x[1];
  }
  llvm_unreachable("unknown predicate");
}

uint64_t LutOp::compute(Elements x) {
  size_t index = 0;
  for (auto [input, element] : llvm::zip_equal(getInputs(), x))
    index = index << widthOf(input) | element;
  return getTable()[index];
}
