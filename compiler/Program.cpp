#include "compiler/Compiler.h"
#include "compiler/Passes.h"
#include "compiler/analysis/NoiseAnalysis.h"
#include "compiler/analysis/Target.h"
#include "compiler/frontend/Columns.h"
#include "compiler/frontend/Interpreter.h"
#include "compiler/frontend/Passes.h"
#include "compiler/frontend/RowFeatures.h"
#include "compiler/native/ObjectCode.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace luthier {
namespace {

func::FuncOp entryOf(ModuleOp module) { return *module.getOps<func::FuncOp>().begin(); }

/// Reads a plan's price and encodings off its scheduled function.
Plan describePlan(func::FuncOp function, const Scheme &scheme, size_t rows) {
  Plan plan = {&scheme};
  std::vector<Stage> stages = *stagesOf(function);
  for (const Stage &stage : stages) {
    StageCost cost = costOf(stage, scheme, rows);
    size_t lookups = llvm::count_if(stage, llvm::IsaPred<lut::LookupOp>);
    plan.stages.push_back({lookups, stage.size() - lookups, cost.rotations, cost.batches});
    plan.seconds += cost.seconds;
  }

  NoiseAnalysis noise(scheme);
  std::optional<double> worst = noise.worstInputVariance(function);
  plan.log2FailureProbability =
      worst ? scheme.log2FailureProbability(*worst) : -std::numeric_limits<double>::infinity();

  for (OpOperand &digit : function.front().getTerminator()->getOpOperands()) {
    auto field = function.getResultAttrOfType<DenseI32ArrayAttr>(digit.getOperandNumber(),
                                                                 lut::fieldAttribute);
    plan.results.resize(field[0] + 1, {scheme.modulusBits()});
    ColumnEncoding &column = plan.results.back();
    column.fields.push_back({static_cast<unsigned>(field[1]), static_cast<unsigned>(field[2])});
    column.variance = std::max(column.variance, noise.varianceOf(digit.get()));
  }
  return plan;
}

} // namespace

struct Program::State {
  /// Runs `step`, and throws its diagnostics if it fails.
  void run(function_ref<LogicalResult()> step) {
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    SourceMgrDiagnosticHandler handler(sources, &context, stream);
    if (failed(step()))
      throw Error("{}", StringRef(messages).rtrim().str());
  }

  void runPasses(ModuleOp target, function_ref<void(OpPassManager &)> build) {
    PassManager passes(&context);
    build(passes);
    run([&] { return passes.run(target); });
  }

  llvm::SourceMgr sources;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  std::vector<Column> arguments, results;
};

Program::Program(const std::string &source, const std::string &fileName, const std::string &entry,
                 bool allSecret)
    : state(std::make_unique<State>()) {
  DialectRegistry registry;
  registerDialects(registry);
  state->context.appendDialectRegistry(registry);
  state->context.printOpOnDiagnostic(false);
  state->sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source, fileName), {});
  state->run([&] {
    state->module = parseSourceFile<ModuleOp>(state->sources, &state->context);
    return success(!!state->module);
  });
  state->runPasses(*state->module,
                   [&](OpPassManager &passes) { buildFrontendPipeline(passes, entry, allSecret); });
  state->run([&] { return refuseRowFeatures(entryOf(*state->module)); });
  state->arguments = argumentColumns(entryOf(*state->module));
  state->results = resultColumns(entryOf(*state->module));
}

Program::Program(Program &&) noexcept = default;
Program::~Program() = default;

const std::vector<Column> &Program::arguments() const { return state->arguments; }
const std::vector<Column> &Program::results() const { return state->results; }

std::string Program::print() const {
  std::string text;
  llvm::raw_string_ostream stream(text);
  entryOf(*state->module).print(stream, OpPrintingFlags().useLocalScope().assumeVerified());
  return text + "\n";
}

std::vector<ClearColumn> Program::evaluate(std::span<const ClearColumn> columns,
                                           size_t rows) const {
  if (columns.size() != arguments().size() ||
      llvm::any_of(columns, [&](const ClearColumn &column) { return column.size() < rows; }))
    throw Error("the program takes {} columns of {} rows each", arguments().size(), rows);
  return interpret(entryOf(*state->module), columns, rows);
}

Plan Program::plan(const Scheme &scheme, size_t rows, bool withObject) const {
  state->context.getOrLoadDialect<lut::LutDialect>()->addScheme(scheme.name(), scheme);
  OwningOpRef<ModuleOp> module = ModuleOp::create(state->module->getLoc());
  module->push_back(entryOf(*state->module).clone());
  state->runPasses(
      *module, [&](OpPassManager &passes) { buildPlanningPipeline(passes, scheme.name(), rows); });
  Plan plan = describePlan(entryOf(*module), scheme, rows);
  for (const Column &column : arguments())
    plan.arguments.push_back(scheme.inputEncoding(column.width));
  if (withObject) {
    state->runPasses(*module, buildEmissionPipeline);
    plan.object = emitObject(*module);
  }
  return plan;
}

} // namespace luthier
