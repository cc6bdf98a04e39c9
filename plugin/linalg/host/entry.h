#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "linalg/call.h"
#include "support/shared_library.h"
#include "support/word_call.h"

namespace sluice::linalg {

/// A function of a library, in both precisions.
class Entry {
 public:
  /// A '?' in `pattern` stands for the precision, which the library writes with these two letters.
  Entry(const SharedLibrary& library, const char* pattern, const char* letters) {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      names_[i] = pattern;
      std::ranges::replace(names_[i], '?', letters[i]);
      library.bind(functions_[i], names_[i].c_str());
    }
  }

  [[nodiscard]] const std::string& name(const Form& form) const { return names_[index(form)]; }
  [[nodiscard]] AnyFunction function(const Form& form) const { return functions_[index(form)]; }

 private:
  static std::size_t index(const Form& form) { return form.is_single() ? 0 : 1; }

  std::array<std::string, 2> names_;
  std::array<AnyFunction, 2> functions_{};
};

}  // namespace sluice::linalg
