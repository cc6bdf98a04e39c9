// Joins the files of a cubin as nvlink does: a name is private to its file unless it is visible or
// weak, and of several weak definitions the first counts.
#include <elf.h>

#include <bit>
#include <cstring>
#include <span>

#include "reader.h"

namespace simulated::ptx {
namespace {

struct File {
  Tokens tokens;
  std::map<std::string, Symbol, std::less<>> symbols;  // Its own.
};

/// A function's body or a variable's first value. They are read once all names are known.
struct Definition {
  File* file;
  std::size_t position;
  std::size_t element_bytes;
  bool is_weak;
};

class Linker {
 public:
  explicit Linker(Program& program) : program_(program) {}

  void add(std::string_view text) {
    File& file = files_.emplace_back(File{Tokens(text), {}});
    while (!file.tokens.peek().empty()) read_item(file);
  }

  void finish() {
    for (const auto& [symbol, definition] : definitions_) {
      File& file = *definition.file;
      file.tokens.position = definition.position;
      const Lookup lookup = [&](std::string_view name) { return address_of(name, file); };
      if (symbol->function != nullptr) {
        read_function(file.tokens, *symbol->function, program_, lookup);
      } else if (file.tokens.take_if("=")) {
        read_values(file.tokens, at(symbol->address.number), definition.element_bytes, lookup);
      }
    }
  }

 private:
  void read_item(File& file) {
    Tokens& tokens = file.tokens;
    const std::string_view word = tokens.peek();
    const bool has_linkage =
        word == ".visible" || word == ".weak" || word == ".common" || word == ".extern";
    const std::string_view linkage = has_linkage ? tokens.take() : "";
    const std::string_view kind = tokens.take();
    if (kind == ".func" || kind == ".entry") {
      read_prototype(file, linkage);
    } else if (kind == ".global" || kind == ".const" || kind == ".shared") {
      read_variable(file, linkage, kind == ".shared");
    } else if (kind == ".alias") {
      const std::string_view alias = tokens.take();
      tokens.expect(",");
      aliases_[alias] = tokens.take();
    } else if (kind == ".section") {
      tokens.skip_braces();
    }
  }

  Symbol& symbol_for(std::string_view name, std::string_view linkage, File& file) {
    return (linkage.empty() ? file.symbols : program_.symbols)[std::string(name)];
  }

  /// Returns whether this is the definition that counts so far.
  bool define(Symbol& symbol, const Definition& definition) {
    const auto earlier = definitions_.find(&symbol);
    if (earlier != definitions_.end() && definition.is_weak) return false;
    definitions_[&symbol] = definition;
    return true;
  }

  void read_prototype(File& file, std::string_view linkage) {
    Tokens& tokens = file.tokens;
    const std::size_t start = tokens.position;
    if (tokens.peek() == "(") tokens.skip_past(")");
    const std::string_view name = tokens.take();
    Symbol& symbol = symbol_for(name, linkage, file);
    if (symbol.function == nullptr) {
      symbol.function = &program_.functions.emplace_back();
      symbol.function->name = name;
      symbol.address.number = std::bit_cast<std::uint64_t>(symbol.function);
    }
    while (tokens.peek() != ";" && tokens.peek() != "{") tokens.take();
    if (tokens.take_if(";")) return;
    tokens.skip_braces();
    symbol.function->is_defined = true;
    define(symbol, {&file, start, 0, linkage != ".visible"});
  }

  void read_variable(File& file, std::string_view linkage, bool is_shared) {
    const Declaration variable = Declaration::read(file.tokens);
    const Definition definition{&file, file.tokens.position, variable.element_bytes,
                                linkage != ".visible"};
    file.tokens.skip_past(";");
    if (linkage == ".extern" && (!is_shared || variable.bytes > 0)) return;
    Symbol& symbol = symbol_for(variable.name, linkage, file);
    if (!define(symbol, definition)) return;
    symbol.bytes = variable.bytes;
    if (is_shared) {
      symbol.address = linkage == ".extern" ? Operand{.base = Base::dynamic_shared}
                                            : place_in_shared_memory(variable, program_);
      return;
    }
    auto& memory = program_.variables.emplace_back(variable.bytes + variable.alignment);
    symbol.address.number = aligned(std::bit_cast<std::size_t>(memory.data()), variable.alignment);
  }

  Operand address_of(std::string_view name, File& file) {
    if (const auto alias = aliases_.find(name); alias != aliases_.end()) name = alias->second;
    for (const auto* const symbols : {&file.symbols, &program_.symbols}) {
      if (const auto found = symbols->find(name); found != symbols->end())
        return found->second.address;
    }
    return {};  // nvlink has checked that only dropped code uses it.
  }

  /// A number, an address, or a byte of one as in `0xFF00(generic(name)+8)`.
  static std::uint64_t read_value(Tokens& tokens, const Lookup& lookup) {
    const bool is_number = tokens.is_at_number();
    std::uint64_t value = is_number ? tokens.take_number() : lookup(tokens.take()).number;
    if (tokens.take_if("(")) {
      const std::uint64_t inner = read_value(tokens, lookup);
      value = is_number ? (inner & value) >> std::countr_zero(value) : inner;
      tokens.expect(")");
    }
    return tokens.take_if("+") ? value + tokens.take_number() : value;
  }

  static void read_values(Tokens& tokens, std::byte* next, std::size_t bytes,
                          const Lookup& lookup) {
    tokens.take_if("{");
    for (; tokens.peek() != "}" && tokens.peek() != ";"; tokens.take_if(","), next += bytes) {
      const std::uint64_t value = read_value(tokens, lookup);
      std::memcpy(next, &value, bytes);
    }
  }

  Program& program_;
  std::deque<File> files_;
  std::map<Symbol*, Definition> definitions_;
  std::map<std::string_view, std::string_view> aliases_;
};

}  // namespace

void link(const void* cubin, Program& program) {
  const auto* const bytes = static_cast<const char*>(cubin);
  const auto& header = *static_cast<const Elf64_Ehdr*>(cubin);
  const std::span sections(reinterpret_cast<const Elf64_Shdr*>(bytes + header.e_shoff),
                           header.e_shnum);
  Linker linker(program);
  for (const Elf64_Shdr& section : sections) {
    const std::string_view name = bytes + sections[header.e_shstrndx].sh_offset + section.sh_name;
    if (name.starts_with(".nv_debug_ptx_txt"))
      linker.add({bytes + section.sh_offset, section.sh_size});
  }
  linker.finish();
  if (program.symbols.empty()) throw Fault("the cubin has no PTX; compile with -gline-tables-only");
}

void link_text(const void* text, Program& program) {
  Linker linker(program);
  linker.add(static_cast<const char*>(text));
  linker.finish();
}

}  // namespace simulated::ptx
