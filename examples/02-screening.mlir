// Flags a pulse above 100 at rest, or above 160 otherwise.
// The server cannot see a condition, so a select takes the place of a branch.
func.func @main(%pulse: !enc.int<8> {enc.name = "pulse"},
                %is_resting: !enc.int<1> {enc.name = "is_resting"})
    -> (!enc.int<1> {enc.name = "alert"}) {
  %resting_limit = enc.constant 100 : !enc.int<8>
  %active_limit = enc.constant 160 : !enc.int<8>
  %limit = enc.select %is_resting, %resting_limit, %active_limit : !enc.int<8>
  %alert = enc.cmp ugt, %pulse, %limit : !enc.int<8>
  return %alert : !enc.int<1>
}
