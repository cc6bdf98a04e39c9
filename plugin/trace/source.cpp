#include "trace/source.h"

#include <map>
#include <mutex>
#include <tuple>
#include <unordered_map>

#include "support/address.h"
#include "support/lifetime.h"
#include "support/text.h"

namespace sluice::trace {
namespace {

struct SiteHash {
  std::size_t operator()(const Site& site) const {
    return address_of(site.construct) + (3 * address_of(site.location)) +
           (7 * address_of(site.kernel));
  }
};

struct KnownSources {
  using Key = std::tuple<std::string, std::string, unsigned, std::string>;  // The construct last.

  std::mutex mutex;  // Guards all that follows.
  std::unordered_map<Site, const Source*, SiteHash> by_site;
  std::map<Key, Source> by_text;
  std::map<std::tuple<std::string, unsigned>, Label> labels;
  std::vector<const Key*> labelled;
};

const Source& find_or_add(KnownSources& known, const Site& site) {
  const auto [file, function, line] = site.position();
  const auto [at, is_new] =
      known.by_text.try_emplace({std::string(file), function, line, site.construct});
  Source& source = at->second;
  if (!is_new) return source;
  source.position.text("file", file).text("function", function);
  if (line > 0) source.position.number("line", line);
  source.kernel_name = line > 0 ? concat(function, ':', line) : function;
  source.has_line = line > 0;
  // A line is one place, in however many functions a template has put it.
  std::string scope = file.empty() ? function : std::string(file);
  const auto [label, is_new_label] = known.labels.try_emplace(
      {scope.empty() ? site.construct : scope, line}, static_cast<Label>(known.labelled.size()));
  if (is_new_label) known.labelled.push_back(&at->first);
  source.label = label->second;
  return source;
}

}  // namespace

const Source& source_of(const Site& site) {
  auto& known = immortal<KnownSources>();
  const std::lock_guard lock(known.mutex);
  const Source*& source = known.by_site[site];
  if (source == nullptr) source = &find_or_add(known, site);
  return *source;
}

void forget_sites() {
  auto& known = immortal<KnownSources>();
  const std::lock_guard lock(known.mutex);
  known.by_site.clear();
}

std::vector<LabelText> label_texts() {
  auto& known = immortal<KnownSources>();
  const std::lock_guard lock(known.mutex);
  std::vector<Place> places;
  places.reserve(known.labelled.size());
  for (const auto* const key : known.labelled)
    places.push_back({std::get<0>(*key), std::get<1>(*key), std::get<2>(*key)});
  const std::vector<std::string> names = name_places(places);
  std::vector<LabelText> texts;
  for (std::size_t at = 0; at < places.size(); ++at) {
    const auto& [file, function, line, construct] = *known.labelled[at];
    texts.push_back({printable(line > 0 ? names[at] : construct), printable(function)});
  }
  return texts;
}

}  // namespace sluice::trace
