#pragma once

/// The program's calls that could tell that a construct has run ahead, such as those of clocks, are
/// led through stubs which first wait for it.
namespace sluice::waiting_calls {

/// Rewrites the imports of the modules that are new since the last call. Takes the loader's lock.
void redirect();

/// Whether each loaded module has been seen to, and none has foreign code that rules out running
/// ahead. Notes the reason if not. Cheap, unless a module is new.
[[nodiscard]] bool cover_all_modules();

}  // namespace sluice::waiting_calls
