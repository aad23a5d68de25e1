// A commit is a command buffer, which is all or nothing already. Large batches go in ahead of it,
// and come out again if it fails.
#include "concurrent/commit.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "concurrent/conflicts.hpp"
#include "concurrent/editing.hpp"
#include "history/tracker.hpp"

namespace varve::detail {
namespace {

void record_edit(CommandBuffer& buffer, Entity entity, const Edit& edit) {
    const TypeInfo* const type = edit.type;
    buffer.reserve(2);
    if (edit.presence == Presence::absent) {
        buffer.push(Op::remove, entity, type, nullptr);
        return;
    }
    if (edit.gives) {
        buffer.push(Op::set, entity, type,
                    edit.value ? buffer.stage(*type, {edit.value->data()}) : nullptr);
        buffer.commands.back().quiet = !edit.sets;
    }
    if (edit.presence == Presence::disabled || !edit.gives) {
        buffer.push(edit.presence == Presence::disabled ? Op::disable : Op::enable, entity, type,
                    nullptr);
    }
}

class Commit {
public:
    Commit(Session& session, Draft& draft)
        : session_(session),
          state_(session.state),
          world_(state_.world),
          draft_(draft),
          view_(draft.view),
          buffer_(state_.commit_buffer != nullptr
                      ? *std::exchange(state_.commit_buffer, nullptr)
                      : *world_.allocator.commands.create<CommandBuffer>(world_)) {}
    Commit(const Commit&) = delete;
    Commit& operator=(const Commit&) = delete;

    ~Commit() {
        constexpr std::size_t most_kept = 4096;
        buffer_.finish();
        if (state_.commit_buffer == nullptr && buffer_.commands.capacity() <= most_kept) {
            state_.commit_buffer = &buffer_;
        } else {
            buffer_.dispose();
        }
    }

    Result<void> run() {
        prefetch();
        if (state_.owner != nullptr) {
            state_.note_unseen_writes();
        }
        await(session_, {"commit"}, [this](Obstacles& obstacles) { prepare(obstacles); });
        if (conflict_) {
            return std::move(*conflict_);
        }
        apply();
        return {};
    }

private:
    // The cache misses of a small commit would otherwise come one after another.
    void prefetch() const noexcept {
        const auto patches =
            std::span(view_.patches).first(std::min<std::size_t>(view_.patches.size(), 8));
        for (const DraftPatch& patch : patches) {
            world_.entities.prefetch(patch.entity);
            world_.playback.prefetch(patch.entity);
        }
        for (const DraftPatch& patch : patches) {
            for (const Edit& edit : patch.edits) {
                VARVE_PREFETCH(world_.read(*world_.slot_for(*edit.type).component, patch.entity));
            }
        }
    }

    template <class Visit>
    void for_each_edit(Visit visit) const {
        for (const DraftPatch& patch : view_.patches) {
            for (std::size_t at = 0; !patch.is_destroyed && at < patch.edits.size(); ++at) {
                visit(patch.entity, patch.edits[at]);
            }
        }
    }

    // The world may change while it waits, so each try starts afresh.
    void prepare(Obstacles& obstacles) {
        const bool has_holds = state_.participants.any_hold();
        record(has_holds);
        if (has_holds) {
            obstacles.commands(buffer_);
            for_each_edit([&](Entity entity, const Edit& edit) {
                if (world_.owns(*edit.type, entity)) {
                    obstacles.writers(edit.type);
                }
            });
        }
        if (obstacles.any() || !state_.journal.any_change_since(draft_.start)) {
            return;
        }
        Conflicts conflicts(draft_, nullptr);
        conflict_ = conflicts.find();
        if (!conflict_ && conflicts.needs_present) {
            check_at_rest(world_, "commit");
            obstacles.writers(nullptr);
            if (!obstacles.any()) {
                const Snapshot present = capture(world_);
                conflict_ = Conflicts(draft_, &SnapshotAccess::image(present)).find();
            }
        }
    }

    // Observers must hear of a batch with all the rest, and a pin may hold rows that are to move.
    [[nodiscard]] bool must_record_batches(bool has_holds) const {
        const auto is_staged = [this](const DraftPatch& patch) {
            return static_cast<bool>(view_.staged(patch.entity.index()));
        };
        return std::ranges::any_of(
                   view_.batches,
                   [this](const StagedBatch& one) { return one.is_observed(world_); }) ||
               (!view_.batches.empty() && (has_holds || world_.dispatch.recording != nullptr) &&
                std::ranges::any_of(view_.patches, is_staged));
    }

    // Links come before the tags that they could imply, and after the loss of those.
    void record(bool has_holds) {
        const Scoped building(world_.phase, Phase::building);
        buffer_.finish();
        records_batches_ = must_record_batches(has_holds);
        for (auto batch = view_.batches.begin(); records_batches_ && batch != view_.batches.end();
             ++batch) {
            batch->record(buffer_);
        }
        for (const DraftPatch& patch : view_.patches) {
            buffer_.reserve(2);
            if (patch.is_new) {
                buffer_.push(Op::spawn, patch.entity, nullptr, nullptr);
            }
            if (patch.is_destroyed) {
                buffer_.push(Op::destroy, patch.entity, nullptr, nullptr);
            }
        }
        const auto record_edits = [this](bool losses) {
            for_each_edit([&](Entity entity, const Edit& edit) {
                if ((edit.presence == Presence::absent) == losses) {
                    record_edit(buffer_, entity, edit);
                }
            });
        };
        record_edits(true);
        for (const auto [child, parent] : view_.relinks) {
            buffer_.push_link(parent ? Op::attach : Op::detach, child, parent);
        }
        record_edits(false);
        for_each_edit([this](Entity entity, const Edit& edit) {
            if (is_prefab_tag(*edit.type) && edit.presence == Presence::absent) {
                record_untagged(entity);
            }
        });
    }

    // A link or a tag above it may have given `Prefab` back to it, and to what came under it since.
    void record_untagged(Entity root) {
        Vector<Link> open(1, link_to(root), view_.scratch());
        while (!open.empty()) {
            const Link link = open.back();
            open.pop_back();
            buffer_.reserve(1);
            buffer_.push(Op::remove, view_.occupant(link), &type_info<Prefab>, nullptr);
            for_each_child(view_, link, [&](Link child) {
                const Entity entity = view_.occupant(child);
                const DraftPatch* const patch = view_.patch_at(entity.index());
                if (!draft_.owns(entity, type_info<Prefab>) &&
                    !world_.owns(type_info<Prefab>, entity) &&
                    (patch == nullptr || find_edit(patch->edits, type_info<Prefab>) == nullptr)) {
                    open.push_back(child);
                }
            });
        }
    }

    // Whether its patches are all that it changes. Values that are not mere bytes must go into a
    // snapshot, as `Conflicts` can tell only there that they are unchanged.
    [[nodiscard]] bool can_publish() const noexcept {
        bool is_bytes = true;
        for_each_edit(
            [&](Entity, const Edit& edit) { is_bytes = is_bytes && is_mere_bytes(*edit.type); });
        const auto touches_links = [this](const DraftPatch& patch) {
            return (patch.is_destroyed && world_.links.involve(link_to(patch.entity))) ||
                   std::ranges::any_of(patch.edits,
                                       [](const Edit& edit) { return is_prefab_tag(*edit.type); });
        };
        return is_bytes && view_.batches.empty() && view_.relinks.empty() &&
               !(world_.links.in_use() && std::ranges::any_of(view_.patches, touches_links));
    }

    // Tells the journal and the stripes.
    void announce() {
        Journal& journal = state_.journal;
        const bool has_rivals = journal.reader_count() > 1;
        bool moves_rows = !view_.batches.empty() || !view_.relinks.empty() ||
                          std::ranges::any_of(view_.patches, [](const DraftPatch& patch) {
                              return patch.is_new || patch.is_destroyed;
                          });
        for_each_edit([&](Entity entity, const Edit& edit) {
            if (state_.tracks_access && edit.gives && edit.value &&
                edit.before != Presence::absent) {
                check_overlap(state_, session_.me, {edit.type, true});
            }
            if (has_rivals) {
                journal.note(entity, *edit.type);
            }
            moves_rows = moves_rows || edit.before == Presence::absent ||
                         edit.presence == Presence::absent ||
                         world_.slot_for(*edit.type).type != edit.type;
            state_.versions.touch(entity);
        });
        for (std::size_t at = 0; has_rivals && at < view_.relinks.size(); ++at) {
            journal.note(view_.relinks[at].child, Journal::parent_link);
        }
        if (moves_rows) {
            state_.versions.touch_all();
        }
    }

    void apply() {
        const bool is_publishable = can_publish();
        // Observers and destructors may make changes of their own, which no patch has.
        const auto is_only_change = [this, time = state_.journal.now() + 1] {
            return state_.journal.now() == time;
        };
        Shared<Version> latest = std::exchange(state_.published, {});
        {
            const Editing editing(state_);
            const Scoped whole(state_.may_pause, false);
            announce();
            apply_with_batches();
        }
        // With the transaction's own share gone, the version can often be changed in place.
        const std::size_t patch_count = latest ? latest->patch_count + view_.patches.size() : 0;
        draft_.stop_reading();
        if (latest && is_publishable && is_only_change() && patch_count <= Version::most_patches) {
            if_memory_allows([&] {
                for (const DraftPatch& patch : view_.patches) {
                    Version::publish(latest, patch);
                }
                if (is_only_change()) {
                    state_.published = std::move(latest);
                }
            });
        }
    }

    // A buffer that is empty after an exception was applied, and an observer threw.
    void apply_with_batches() {
        bool is_playing = false;
        const OnExit finish([&] {
            if (is_playing && buffer_.commands.empty()) {
                draft_.forget_ids();
                return;
            }
            std::for_each(view_.batches.rbegin(), view_.batches.rend(),
                          [this](StagedBatch& batch) { batch.take_out_of(world_); });
        });
        for (auto batch = view_.batches.begin(); !records_batches_ && batch != view_.batches.end();
             ++batch) {
            batch->move_into(world_);
        }
        is_playing = true;
        world_.playback.apply(buffer_);
        if (!view_.batches.empty()) {
            const Scoped moving(world_.phase, Phase::moving);
            world_.settle();
        }
    }

    Session& session_;
    SharedState& state_;
    WorldState& world_;
    Draft& draft_;
    DraftView& view_;
    CommandBuffer& buffer_;
    std::optional<Failure> conflict_;
    bool records_batches_ = false;
};

} // namespace

Result<void> commit_draft(Draft& draft) {
    draft.check_idle("commit");
    std::optional<Tether> held; // An observer may destroy or reassign the Transaction.
    const OnExit end([&draft] { draft.end(); });
    draft.is_active = false;
    const DraftView& view = draft.view;
    if (view.patches.empty() && view.batches.empty() && view.relinks.empty()) {
        return {};
    }
    Session session(draft.state, LatchMode::sole);
    check_not_changing(draft.state.world, "commit a transaction");
    if (session.me.depth > 1) {
        fail(Errc::reentered, "cannot commit a transaction from a constructor or a destructor. Do "
                              "it afterwards.");
    }
    if (draft.state.world.dispatch.recording != nullptr) {
        held.emplace(draft);
    }
    Result<void> done = Commit(session, draft).run();
    if (session.me.owes_commands) [[unlikely]] {
        settle_commands(session);
    }
    return done;
}

} // namespace varve::detail
