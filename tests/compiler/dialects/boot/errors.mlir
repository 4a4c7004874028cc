// RUN: luthier-opt %s --split-input-file --verify-diagnostics

boot.program @p scheme "s" keys [] registers 3 inputs 1 outputs [0] {
  boot.combine {
    // expected-error @below {{reads register 2, which holds nothing}}
    boot.sum 1 = [2] * [1] + 0
  }
}

// -----

boot.program @p scheme "s" keys [] registers 3 inputs 1 outputs [0] {
  boot.combine {
    // expected-error @below {{writes register 3, which does not exist}}
    boot.sum 3 = [0] * [1] + 0
  }
}

// -----

boot.program @p scheme "s" keys [] registers 3 inputs 1 outputs [0] {
  boot.combine {
    // expected-error @below {{one coefficient for each source}}
    boot.sum 1 = [0] * [] + 0
  }
}

// -----

boot.program @p scheme "s" keys [] registers 3 inputs 1 outputs [0] {
  boot.stage {
    boot.select 1 = 0 from 0 of [0, 0]
    // expected-error @below {{reads register 1, which holds nothing}}
    boot.select 2 = 1 from 0 of [0, 0]
  }
}

// -----

boot.program @p scheme "s" keys [] registers 3 inputs 1 outputs [0] {
  boot.stage {
    boot.select 1 = 0 from 0 of [0, 0]
    // expected-error @below {{writes register 1 again in one stage}}
    boot.select 1 = 0 from 0 of [0, 0]
  }
}

// -----

boot.program @p scheme "s" keys [] registers 3 inputs 1 outputs [0] {
  boot.stage {
    // expected-error @below {{needs 3 entries}}
    boot.lookup [1] = [0] from [0] size [3] in [array<i32: 0, 1>]
  }
}
