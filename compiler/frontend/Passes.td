include "mlir/Pass/PassBase.td"

def SelectEntryPass : Pass<"enc-select-entry", "::mlir::ModuleOp"> {
  let summary = "Keep the entry alone, as @main, and refuse what cannot be compiled";
  let options = [
    Option<"entry", "entry", "std::string", "",
           "The entry's name; by default @main, or else the sole public function">
  ];
}

def ExpandArithmeticPass : Pass<"enc-expand-arithmetic", "::mlir::func::FuncOp"> {
  let summary = "Expand division, shifts by a secret amount, absolute values and bit counts";
}
