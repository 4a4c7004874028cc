#include "compiler/Passes.h"
#include "compiler/native/Symbols.h"
#include "dialects/boot/Boot.h"
#include "runtime/engine/luthier_runtime.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <bit>

using namespace mlir;

namespace luthier {

#define GEN_PASS_DEF_BOOTTOLLVMPASS
#include "compiler/Passes.h.inc"

namespace {

/// A constant array of 32-bit integers in the making.
struct Pool {
  StringRef symbol;
  std::vector<int32_t> words;

  int32_t size() const { return static_cast<int32_t>(words.size()); }

  /// Returns where they start.
  int32_t append(ArrayRef<int32_t> more) {
    int32_t start = size();
    llvm::append_range(words, more);
    return start;
  }

  /// Takes the layout from the C interface's own structure.
  template <typename Descriptor>
  void describe(const Descriptor &descriptor) {
    append(std::bit_cast<std::array<int32_t, sizeof(Descriptor) / sizeof(int32_t)>>(descriptor));
  }
};

int32_t countOf(ArrayRef<int32_t> items) { return static_cast<int32_t>(items.size()); }

class CallEmitter {
public:
  explicit CallEmitter(boot::ProgramOp program)
      : program(program), builder(program.getLoc(), program), word(builder.getI32Type()),
        pointer(LLVM::LLVMPointerType::get(builder.getContext())) {}

  void run() {
    emitProcess();
    emitStart();
    builder.setInsertionPoint(program);
    for (Pool *pool : {&sums, &lookups, &selections, &operands, &entries, &results}) {
      // An empty array would have no address of its own.
      if (pool->words.empty())
        pool->words.push_back(0);
      auto values =
          DenseElementsAttr::get(RankedTensorType::get(pool->size(), word), ArrayRef(pool->words));
      emitGlobal(pool->symbol, word, pool->size(), values);
    }
    std::string name = program.getScheme().str() + '\0';
    emitGlobal(schemeSymbol, builder.getI8Type(), name.size(), builder.getStringAttr(name));
  }

private:
  static constexpr StringLiteral schemeSymbol = "scheme";

  void emitProcess() {
    LLVM::LLVMFuncOp function = openEntryPoint(symbols::process);
    Value status = constant(0);

    for (Operation &step : *program.getBody()) {
      builder.setLoc(step.getLoc());
      Block &body = step.getRegion(0).front();
      status = isa<boot::CombineOp>(step) ? emitCombine(body) : emitStage(body);
      if (&step == &program.getBody()->back())
        break;
      // One exit for all steps would need a phi that LLVM compiles in quadratic time.
      Block *exit = function.addBlock(), *next = function.addBlock();
      Value hasFailed = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ne, status, constant(0));
      LLVM::CondBrOp::create(builder, hasFailed, exit, next);
      builder.setInsertionPointToEnd(exit);
      LLVM::ReturnOp::create(builder, status);
      builder.setInsertionPointToEnd(next);
    }
    builder.setLoc(program.getLoc());
    LLVM::ReturnOp::create(builder, status);
  }

  void emitStart() {
    openEntryPoint(symbols::start);
    results.append(program.getOutputs());
    Value status =
        call(symbols::declare, {address(schemeSymbol), constant(program.getRegisterCount()),
                                constant(program.getInputCount()), address(results.symbol),
                                constant(results.size()), constant(bootstrapCount)});
    LLVM::ReturnOp::create(builder, status);
  }

  Value emitCombine(Block &body) {
    Value first = end(sums);
    int32_t count = 0;
    for (auto sum : body.getOps<boot::SumOp>()) {
      sums.describe(LuthierSum{static_cast<int32_t>(sum.getTarget()),
                               static_cast<int32_t>(sum.getConstant()), countOf(sum.getSources()),
                               operands.size()});
      for (auto [source, coefficient] : llvm::zip_equal(sum.getSources(), sum.getCoefficients()))
        operands.append({source, coefficient});
      ++count;
    }
    return call(symbols::combine, {first, constant(count), address(operands.symbol)});
  }

  Value emitStage(Block &body) {
    Value firstLookup = end(lookups), firstSelection = end(selections);
    int32_t lookupCount = 0, selectionCount = 0;
    for (auto lookup : body.getOps<boot::LookupOp>()) {
      describe(lookup);
      ++lookupCount;
    }
    for (auto select : body.getOps<boot::SelectOp>()) {
      selections.describe(LuthierSelection{
          static_cast<int32_t>(select.getTarget()), static_cast<int32_t>(select.getIndex()),
          static_cast<int32_t>(select.getLow()), countOf(select.getChoices()),
          operands.append(select.getChoices())});
      ++selectionCount;
    }
    bootstrapCount += lookupCount + selectionCount;
    return call(symbols::bootstrap,
                {firstLookup, constant(lookupCount), firstSelection, constant(selectionCount),
                 address(operands.symbol), address(entries.symbol)});
  }

  void describe(boot::LookupOp lookup) {
    int32_t inputs = operands.size();
    for (auto [source, low, size] :
         llvm::zip_equal(lookup.getSources(), lookup.getLows(), lookup.getSizes()))
      operands.append({source, low, size});
    lookups.describe(LuthierLookup{countOf(lookup.getSources()), inputs,
                                   countOf(lookup.getTargets()), operands.size()});
    for (auto [target, table] : llvm::zip_equal(lookup.getTargets(), lookup.getTables())) {
      auto [start, isNew] = tableStarts.try_emplace(table, entries.size());
      if (isNew)
        entries.append(cast<DenseI32ArrayAttr>(table));
      operands.append({target, start->second});
    }
  }

  LLVM::LLVMFuncOp emitFunction(StringRef name, ArrayRef<Type> parameters) {
    ImplicitLocOpBuilder outside(program.getLoc(), program);
    return LLVM::LLVMFuncOp::create(outside, name, LLVM::LLVMFunctionType::get(word, parameters));
  }

  LLVM::LLVMFuncOp openEntryPoint(StringRef name) {
    LLVM::LLVMFuncOp function = emitFunction(name, pointer);
    builder.setInsertionPointToEnd(function.addEntryBlock(builder));
    machine = function.getArgument(0);
    return function;
  }

  /// Calls the runtime with the machine, and then `rest`.
  Value call(StringRef name, ArrayRef<Value> rest) {
    SmallVector<Value> arguments = {machine};
    llvm::append_range(arguments, rest);
    LLVM::LLVMFuncOp &callee = imports[name];
    if (!callee)
      callee = emitFunction(name, llvm::to_vector(TypeRange(arguments)));
    return LLVM::CallOp::create(builder, callee, arguments).getResult();
  }

  void emitGlobal(StringRef name, Type element, size_t size, Attribute value) {
    LLVM::GlobalOp::create(builder, LLVM::LLVMArrayType::get(element, size), /*isConstant=*/true,
                           LLVM::Linkage::Private, name, value);
  }

  Value constant(int64_t value) { return LLVM::ConstantOp::create(builder, word, value); }
  Value address(StringRef symbol) { return LLVM::AddressOfOp::create(builder, pointer, symbol); }

  /// Where the next words of `pool` will be.
  Value end(const Pool &pool) {
    return LLVM::GEPOp::create(builder, pointer, word, address(pool.symbol),
                               ArrayRef<LLVM::GEPArg>{pool.size()});
  }

  boot::ProgramOp program;
  ImplicitLocOpBuilder builder;
  Type word, pointer;
  Value machine;
  Pool sums{"sums"}, lookups{"lookups"}, selections{"selections"}, operands{"operands"},
      entries{"entries"}, results{"results"};
  DenseMap<Attribute, int32_t> tableStarts;
  llvm::StringMap<LLVM::LLVMFuncOp> imports;
  int32_t bootstrapCount = 0;
};

struct BootToLLVMPass : impl::BootToLLVMPassBase<BootToLLVMPass> {
  void runOnOperation() override {
    auto programs = getOperation().getOps<boot::ProgramOp>();
    if (!llvm::hasSingleElement(programs)) {
      emitError(getOperation().getLoc(), "expected exactly one 'boot.program'");
      return signalPassFailure();
    }
    boot::ProgramOp program = *programs.begin();
    CallEmitter(program).run();
    program.erase();
  }
};

} // namespace
} // namespace luthier
