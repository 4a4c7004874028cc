// What one cell of a CSV file means.
#pragma once

#include "runtime/files/Heading.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace luthier {

std::string_view trimSpaces(std::string_view cell);

/// Whether the cell is an integer, of whatever size.
bool isInteger(std::string_view cell);
/// Whether the cell was probably meant as a value: "1O", "3.5" or "N/A", but not "price".
bool resemblesValue(std::string_view cell);

/// The value in the low bits of a word. Throws the cause, without a place, if it does not fit.
std::uint64_t parseValue(std::string_view cell, const Heading &column);
void appendValue(std::string &line, std::uint64_t value, const Heading &column);

/// A header cell that a spreadsheet takes for text, and not for a formula or a number.
std::string printName(std::string_view name);
/// Undoes the protection that `printName` adds.
std::string_view parseName(std::string_view cell);

} // namespace luthier
