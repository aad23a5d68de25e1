#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include <varve/script.hpp>

#include "files.hpp"
#include "run/evaluator.hpp"

namespace varve::detail::script {

// What is behind a `ScriptRunner`: all that lasts from one run to the next.
class Runner {
public:
    Runner(World& world, ScriptOptions options) : world_(world), options_(std::move(options)) {}

    Result<void> run(const Program& program);
    Result<void> load(const Program& program);
    Result<void> watch(const std::filesystem::path& file);
    Result<std::size_t> poll();
    Result<void> unload(std::string_view name);
    Result<ValueArray> evaluate(std::string_view expression);

    // Throws if a script is running.
    Library& library();

private:
    struct Watch {
        std::filesystem::path file;
        Contents tried; // At the last load, whether or not that worked.
        Contents seen;  // At the last poll.
    };

    using Work = std::function<void(Draft&, Evaluator&)>;

    // Does the work in a draft, and commits that. With `commands`, it only records the commit.
    Result<void> transact(const Work& work, Files& files, const Ledger* ledger,
                          Commands* commands = nullptr);
    Result<void> load(const Program& program, Files& files);
    Result<void> reload(const std::string& name, Watch& watch);
    void observe_templates(Draft& draft);
    void on_props_set(Entity entity, ComponentId id, Commands& commands);

    World& world_;
    ScriptOptions options_;
    Library library_;
    std::map<std::string, Watch, std::less<>> watches_;
    std::multiset<std::pair<Entity, ComponentId>>
        settled_; // Sets whose templates have already run.
    bool is_running_ = false;
    std::unordered_map<ComponentId, Observer> observers_;
};

} // namespace varve::detail::script
