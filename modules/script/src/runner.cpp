#include "runner.hpp"

#include <algorithm>
#include <exception>
#include <new>
#include <optional>

#include "draft/commit.hpp"

namespace varve::detail::script {
namespace {

class Raised {
public:
    explicit Raised(bool& flag) noexcept : flag_(flag) { flag = true; }
    Raised(const Raised&) = delete;
    Raised& operator=(const Raised&) = delete;
    ~Raised() { flag_ = false; }

private:
    bool& flag_;
};

// Turns whatever stops the step into a failure at `place`, which the step keeps up to date.
Result<void> attempt(const Place& place, const std::function<void()>& step) {
    try {
        step();
        return {};
    } catch (Fault& fault) {
        fault.place = fault.place.source != nullptr ? fault.place : place;
        return fault.failure();
    } catch (const Reported& reported) {
        return reported.failure;
    } catch (const Error& error) {
        const bool is_scripts =
            error.code() == Errc::invalid_type || error.code() == Errc::invalid_component;
        return Fault(place, error.what(), is_scripts ? Errc::invalid_script : error.code())
            .failure();
    } catch (const std::bad_alloc&) {
        return Fault(place, "memory has run out.", Errc::limit_reached).failure();
    }
}

} // namespace

Library& Runner::library() {
    if (is_running_) {
        raise(Errc::reentered,
              "cannot use a ScriptRunner from a function that one of its scripts is calling.");
    }
    return library_;
}

Result<void> Runner::transact(const Work& work, Files& files, const Ledger* ledger,
                              Commands* commands) {
    library().learn(world_);
    Draft draft(world_, library_, options_.limits, ledger);
    Evaluator evaluator(draft, [&files](const Source& from, const Stmt& include) {
        return files.include(from, include);
    });
    std::optional<Commands> own;
    std::optional<Commit> commit;
    Result<void> drafted = attempt(evaluator.place, [&] {
        const Raised running(is_running_);
        work(draft, evaluator);
        evaluator.refresh_instances();
        commit.emplace(draft);
        observe_templates(draft);
        commit->record(commands != nullptr ? *commands : own.emplace(world_),
                       commands != nullptr ? Commit::Loose::recorded : Commit::Loose::later);
    });
    library_.skip_new(world_);
    if (!drafted) {
        return drafted;
    }

    // If an observer throws, the change has been made all the same.
    settled_.insert(commit->instances.begin(), commit->instances.end());
    std::exception_ptr from_observer;
    try {
        if (own) {
            own->apply();
        }
    } catch (...) {
        if (!own->empty()) {
            settled_.clear();
            throw;
        }
        from_observer = std::current_exception();
    }
    if (const std::exception_ptr thrown = commit->spawn_loose(); !from_observer) {
        from_observer = thrown;
    }
    commit->finish();
    if (ledger != nullptr) {
        write_ledger(world_, {ledger->script, std::move(commit->gifts)});
    }
    if (own) {
        settled_.clear();
    }
    if (from_observer) {
        std::rethrow_exception(from_observer);
    }
    return {};
}

void Runner::observe_templates(Draft& draft) {
    for (const DraftComponent& component : draft.components) {
        if (const ComponentId id = component.id;
            component.runs != nullptr && id && !observers_.contains(id)) {
            observers_.emplace(
                id, world_.on_set(id, [this, id](Entity entity, const void*, Commands& commands) {
                    on_props_set(entity, id, commands);
                }));
        }
    }
}

void Runner::on_props_set(Entity entity, ComponentId id, Commands& commands) {
    if (const auto found = settled_.find({entity, id}); found != settled_.end()) {
        settled_.erase(found);
        return;
    }
    Files files(options_);
    const auto work = [&](Draft& draft, Evaluator& evaluator) {
        const NodeId instance = draft.tree.node_of(entity);
        if (const ComponentNumber number = draft.component_of(id);
            instance != root && draft[number].runs != nullptr) {
            evaluator.run_template(instance, number);
        }
    };
    transact(work, files, nullptr, &commands).value();
}

Result<void> Runner::run(const Program& program) {
    Files files(options_);
    return transact([&program](Draft&, Evaluator& evaluator) { evaluator.run(program); }, files,
                    nullptr);
}

Result<void> Runner::load(const Program& program) {
    Files files(options_);
    return load(program, files);
}

Result<void> Runner::load(const Program& program, Files& files) {
    const Ledger ledger = read_ledger(world_, program.source.name);
    return transact([&program](Draft&, Evaluator& evaluator) { evaluator.run(program); }, files,
                    &ledger);
}

Result<void> Runner::watch(const std::filesystem::path& file) {
    std::error_code error;
    Watch& watch = watches_[text_of(file)];
    watch.file = std::filesystem::absolute(file, error);
    return reload(text_of(file), watch);
}

Result<void> Runner::reload(const std::string& name, Watch& watch) {
    Files files(options_);
    const auto program = files.read(watch.file, name);
    watch.tried = watch.seen; // If an observer throws, the next poll does not load it again.
    Result<void> loaded = program ? load(*program.value(), files) : program.error();
    watch.tried = watch.seen = std::move(files.contents);
    return loaded;
}

Result<std::size_t> Runner::poll() {
    std::size_t count = 0;
    for (auto& [name, watch] : watches_) {
        const Contents before = std::exchange(watch.seen, read_again(watch.tried, options_.limits));
        // An editor empties a file before it writes it.
        const auto is_emptied = [&tried = watch.tried](const Contents::value_type& file) {
            return file.second == "" && tried[file.first] != "";
        };
        if (watch.seen == watch.tried || watch.seen != before ||
            std::ranges::any_of(watch.seen, is_emptied)) {
            continue;
        }
        if (const Result<void> loaded = reload(name, watch); !loaded) {
            return loaded.error();
        }
        ++count;
    }
    return count;
}

Result<void> Runner::unload(std::string_view name) {
    Files files(options_);
    const Ledger ledger = read_ledger(world_, name);
    Result<void> done = transact([](Draft&, Evaluator&) {}, files, &ledger);
    if (done) {
        watches_.erase(std::string(name));
    }
    return done;
}

Result<ValueArray> Runner::evaluate(std::string_view expression) {
    const auto program =
        parse({"expression", {}, {}}, expression, Grammar::expression, options_.limits);
    if (!program) {
        return program.error();
    }
    library().learn(world_);
    Draft draft(world_, library_, options_.limits, nullptr);
    Evaluator evaluator(draft, {});
    std::optional<ValueArray> result;
    const Result<void> done = attempt(evaluator.place, [&] {
        const Raised running(is_running_);
        Value value;
        evaluator.evaluate(*program.value(), value);
        const Shape& shape = *value.shape();
        shape.map_entities(value.data(), [](Entity entity) {
            return entity.generation() != 0 ? entity : Entity{};
        });
        if (draft.tree.made() != 0) {
            fail("an expression on its own cannot make an entity.");
        }
        shape.assign(result.emplace(shape.type).data(), value.data(), draft.budget);
    });
    return done ? Result<ValueArray>(std::move(*result)) : done.error();
}

} // namespace varve::detail::script
