#include "reader.h"

#include <optional>

namespace simulated::ptx {
namespace {

std::optional<Operand> special_register(std::string_view name) {
  const auto make = [](Special first, int offset = 0) {
    return Operand{.base = Base::special,
                   .index = static_cast<std::uint32_t>(static_cast<int>(first) + offset)};
  };
  const int dimension = name.back() - 'x';
  if (name.starts_with("%tid.")) return make(Special::tid, dimension);
  if (name.starts_with("%ntid.")) return make(Special::ntid, dimension);
  if (name.starts_with("%ctaid.")) return make(Special::ctaid, dimension);
  if (name.starts_with("%nctaid.")) return make(Special::nctaid, dimension);
  if (name == "%laneid") return make(Special::lane);
  if (name == "%globaltimer" || name.starts_with("%clock")) return make(Special::clock);
  if (name == "WARP_SZ") return Operand{.number = 32};
  return std::nullopt;
}

class FunctionReader {
 public:
  FunctionReader(Tokens& tokens, Function& function, Program& program, const Lookup& lookup)
      : tokens_(tokens), function_(function), program_(program), lookup_(lookup) {}

  void read() {
    function_.results = read_parameters();
    tokens_.take();
    function_.parameters = read_parameters();
    while (tokens_.peek() != "{") {
      if (tokens_.take() != ".maxntid") continue;
      function_.most_threads = tokens_.take_number();
      while (tokens_.take_if(",")) function_.most_threads *= tokens_.take_number();
    }
    tokens_.take();
    read_scope();
    Instruction end;
    end.name = "ret";
    add(end);
    for (const auto& [instruction, operand, label] : label_uses_)
      function_.code[instruction].operands[operand].number = labels_.at(label);
  }

 private:
  struct LabelUse {
    std::size_t instruction;
    std::size_t operand;
    std::string_view label;
  };

  Parameter declare_in_frame() {
    const Declaration variable = Declaration::read(tokens_);
    const Parameter place{aligned(top_, variable.alignment), variable.bytes, variable.alignment};
    top_ = place.offset + place.bytes;
    function_.frame_bytes = std::max(function_.frame_bytes, top_);
    in_frame_[variable.name] = place;
    names_[variable.name] = {.base = Base::frame, .number = place.offset};
    return place;
  }

  std::vector<Parameter> read_parameters() {
    std::vector<Parameter> parameters;
    if (!tokens_.take_if("(")) return parameters;
    for (; tokens_.take_if(".param"); tokens_.take_if(","))
      parameters.push_back(declare_in_frame());
    tokens_.expect(")");
    return parameters;
  }

  void read_scope() {
    const std::size_t top = top_;
    while (!tokens_.take_if("}")) {
      if (tokens_.take_if("{")) {
        read_scope();
      } else if (tokens_.peek(1) == ":") {
        read_label();
      } else if (tokens_.peek().starts_with('.')) {
        read_directive();
      } else if (!tokens_.take_if(";")) {
        read_instruction();
      }
    }
    top_ = top;
  }

  void read_label() {
    const std::string_view label = tokens_.take();
    tokens_.take();
    labels_[label] = function_.code.size();
    if (!tokens_.take_if(".branchtargets")) return;
    do {
      tables_[label].push_back(tokens_.take());
    } while (tokens_.take_if(","));
  }

  void read_directive() {
    const std::string_view word = tokens_.take();
    if (word == ".param" || word == ".local") {
      declare_in_frame();
    } else if (word == ".shared") {
      const Declaration variable = Declaration::read(tokens_);
      names_[variable.name] = place_in_shared_memory(variable, program_);
    } else if (word.starts_with(".reg")) {
      // Those with a % are made at their first use.
      for (; tokens_.peek() != ";"; tokens_.take()) {
        if (std::isalpha(tokens_.peek()[0]) != 0) names_[tokens_.peek()] = new_register();
      }
    }
    tokens_.skip_past(";");
  }

  Operand new_register() { return {.base = Base::reg, .index = function_.registers++}; }

  Operand named(std::string_view name) {
    if (const auto found = names_.find(name); found != names_.end()) return found->second;
    if (const std::optional<Operand> special = special_register(name)) return *special;
    return name[0] == '%' || name == "_" ? names_[name] = new_register() : lookup_(name);
  }

  Operand read_operand() {
    if (tokens_.is_at_number()) return {.number = tokens_.take_number()};
    if (tokens_.take_if("[")) {
      const Operand address = read_operand();
      tokens_.expect("]");
      return address;
    }
    const bool is_negated = tokens_.take_if("!");
    Operand operand = named(tokens_.take());
    operand.is_negated = is_negated;
    if (tokens_.take_if("+")) operand.number += tokens_.take_number();
    return operand;
  }

  std::vector<Parameter> read_arguments() {
    std::vector<Parameter> arguments;
    if (!tokens_.take_if("(")) return arguments;
    for (; !tokens_.take_if(")"); tokens_.take_if(","))
      arguments.push_back(in_frame_.at(tokens_.take()));
    tokens_.take_if(",");
    return arguments;
  }

  void add_label(Instruction& instruction, std::string_view label) {
    label_uses_.push_back({function_.code.size(), instruction.operands.size(), label});
    instruction.operands.emplace_back();
  }

  void read_operands(Instruction& instruction) {
    for (; tokens_.peek() != ";"; tokens_.take_if(",") || tokens_.take_if("|")) {
      if (!tokens_.take_if("{")) {
        instruction.operands.push_back(read_operand());
        continue;
      }
      if (instruction.has("mov") && instruction.operands.empty()) instruction.name += ".unpack";
      for (instruction.vector_length = 0; !tokens_.take_if("}"); tokens_.take_if(",")) {
        instruction.operands.push_back(read_operand());
        ++instruction.vector_length;
      }
    }
  }

  void read_instruction() {
    Instruction instruction;
    if (tokens_.take_if("@")) instruction.guard = read_operand();
    instruction.name = tokens_.take();
    if (instruction.has("call")) {
      instruction.results = read_arguments();
      instruction.operands.push_back(read_operand());
      tokens_.take_if(",");
      instruction.arguments = read_arguments();
    } else if (instruction.has("bra")) {
      add_label(instruction, tokens_.take());
    } else if (instruction.has("brx")) {
      instruction.operands.push_back(read_operand());
      tokens_.expect(",");
      for (const std::string_view label : tables_.at(tokens_.take())) add_label(instruction, label);
    } else {
      read_operands(instruction);
    }
    tokens_.skip_past(";");
    add(std::move(instruction));
  }

  void add(Instruction instruction) {
    decode(instruction);
    function_.code.push_back(std::move(instruction));
  }

  Tokens& tokens_;
  Function& function_;
  Program& program_;
  const Lookup& lookup_;
  std::size_t top_ = 0;  // Of the frame, in the present scope.
  std::map<std::string_view, Operand> names_;
  std::map<std::string_view, Parameter> in_frame_;
  std::map<std::string_view, std::size_t> labels_;
  std::map<std::string_view, std::vector<std::string_view>> tables_;
  std::vector<LabelUse> label_uses_;
};

}  // namespace

Declaration Declaration::read(Tokens& tokens) {
  Declaration variable;
  bool is_pointer = false;  // An alignment after .ptr is that of what it points to.
  while (tokens.peek().starts_with('.')) {
    const std::string_view word = tokens.take();
    is_pointer = is_pointer || word == ".ptr";
    if (word == ".align") {
      const std::size_t alignment = tokens.take_number();
      if (!is_pointer) variable.alignment = alignment;
    } else if (word.size() > 2 && std::isdigit(word[2]) != 0) {
      variable.element_bytes = std::stoul(std::string(word.substr(2))) / 8;
    }
  }
  variable.name = tokens.take();
  variable.bytes = variable.element_bytes;
  variable.alignment = std::max(variable.alignment, variable.element_bytes);
  if (tokens.take_if("[")) {
    variable.bytes *= tokens.peek() == "]" ? 0 : tokens.take_number();
    tokens.expect("]");
  }
  return variable;
}

void read_function(Tokens& tokens, Function& function, Program& program, const Lookup& lookup) {
  FunctionReader(tokens, function, program, lookup).read();
}

Operand place_in_shared_memory(const Declaration& variable, Program& program) {
  const std::size_t offset = aligned(program.shared_bytes, variable.alignment);
  program.shared_bytes = offset + variable.bytes;
  return {.base = Base::shared, .number = offset};
}

}  // namespace simulated::ptx
